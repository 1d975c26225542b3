/** The twin of perf/programs/queue.c. */
final class MessageQueue extends Program {
  private static final int BATCH = 256;
  private static final int SLACK_BATCHES = 64;
  private static final int BATCHES_PER_BACKLOG = 40;
  private static final int OBJECTS_PER_MESSAGE = 2;
  private static final int SHORTEST_BODY = 16;
  private static final int BODY_LENGTHS = 96;

  private static final class Message {
    Message next;
    byte[] body;
    long id;
  }

  private final int backlog;
  private Message head;
  private Message tail;
  private int queued;
  private int unproduced;

  MessageQueue(int size, int mutators) {
    super(size, mutators);
    backlog = size / OBJECTS_PER_MESSAGE / BATCH + 1;
  }

  private static Message newMessage(long id) {
    byte[] body = new byte[SHORTEST_BODY + (int) (id * 7 % BODY_LENGTHS)];
    body[0] = (byte) (id & 127);
    Message made = new Message();
    made.body = body;
    made.id = id;
    return made;
  }

  private void produce(long batch) throws InterruptedException {
    Message first = newMessage(batch * BATCH);
    Message last = first;
    for (int i = 1; i < BATCH; i++) last = last.next = newMessage(batch * BATCH + i);
    synchronized (this) {
      while (queued >= backlog + SLACK_BATCHES) wait();
      if (queued++ == 0) head = first;
      else tail.next = first;
      tail = last;
      if (--unproduced == 0 || queued == backlog + 1) notifyAll();
    }
  }

  private synchronized Message takeBatch() throws InterruptedException {
    while (queued <= backlog && unproduced > 0) wait();
    Message first = head;
    if (first == null) return null;
    Message last = first;
    for (int i = 1; i < BATCH; i++) last = last.next;
    head = last.next;
    last.next = null;
    if (queued-- == backlog + SLACK_BATCHES) notifyAll();
    if (queued == 0) tail = null;
    return first;
  }

  private static long consume(Message batch) {
    long sum = 0;
    for (Message next = batch; next != null; next = next.next)
      sum += Sequence.mix(next.id, next.body.length + next.body[0]);
    return sum;
  }

  @Override
  long share(int index) throws InterruptedException {
    int producers = (mutators + 1) / 2;
    boolean alone = mutators == 1;
    long sum = 0;
    if (index % 2 == 0) {
      for (int batch = index / 2; batch < backlog * BATCHES_PER_BACKLOG; batch += producers) {
        produce(batch);
        if (alone && batch >= backlog) sum += consume(takeBatch());
      }
    }
    if (index % 2 == 1 || alone)
      for (Message batch = takeBatch(); batch != null; batch = takeBatch()) sum += consume(batch);
    return sum;
  }

  @Override
  long run() throws Exception {
    unproduced = backlog * BATCHES_PER_BACKLOG;
    return runShares();
  }
}
