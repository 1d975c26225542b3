import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The twin of perf/programs/index.c, and the only one that needs Java's file classes. */
final class Index extends Program {
  private static final int SHARD_BITS = 6;
  private static final int READ_BYTES = 1 << 16;

  private final List<String> files;
  private final WordTable[] shards = new WordTable[1 << SHARD_BITS];
  private final AtomicInteger nextFile = new AtomicInteger();

  private Index(List<String> files, int mutators) {
    super(files.size(), mutators);
    this.files = files;
  }

  /** Returns a Program, so that a JVM need not load this class to check the caller. */
  static Program of(String[] paths, int mutators) throws IOException {
    List<String> files = new ArrayList<>();
    for (String path : paths.length != 0 ? paths : new String[] {"/usr/include"}) {
      List<String> found = new ArrayList<>();
      addFilesUnder(new File(path).getCanonicalFile(), found);
      Collections.sort(found);
      files.addAll(found);
    }
    return new Index(files, mutators);
  }

  private static void addFilesUnder(File place, List<String> found) throws IOException {
    File[] children = place.listFiles();
    if (children == null) {
      found.add(place.getPath());
      return;
    }
    for (File child : children) {
      boolean isLink = !child.getCanonicalFile().equals(child);
      if (!isLink && (child.isFile() || child.isDirectory())) addFilesUnder(child, found);
    }
  }

  private static final class Reader {
    WordTable words;
    private byte[] buffer = new byte[2 * READ_BYTES];

    private static boolean isWordByte(byte value) {
      int lower = value | 0x20;
      return (lower >= 'a' && lower <= 'z') || (value >= '0' && value <= '9') || value == '_'
          || value < 0;
    }

    private void countWord(int start, int end) {
      byte[] text = Arrays.copyOfRange(buffer, start, end);
      words.findOrAdd(text, WordTable.hash(text)).count++;
    }

    private int countWords(int unfinished, int length) {
      int start = 0;
      for (int i = unfinished; i < length; i++) {
        if (isWordByte(buffer[i])) continue;
        if (i > start) countWord(start, i);
        start = i + 1;
      }
      if (start != 0) System.arraycopy(buffer, start, buffer, 0, length - start);
      return length - start;
    }

    void countFile(String path) throws IOException {
      words = new WordTable();
      int unfinished = 0;
      try (FileInputStream input = new FileInputStream(path)) {
        for (int got; (got = input.read(buffer, unfinished, READ_BYTES)) > 0; ) {
          unfinished = countWords(unfinished, unfinished + got);
          if (buffer.length - unfinished < READ_BYTES)
            buffer = Arrays.copyOf(buffer, 2 * (unfinished + READ_BYTES));
        }
      }
      if (unfinished != 0) countWord(0, unfinished);
    }
  }

  private void mergeFile(WordTable words, int file) {
    for (WordTable.Word counted : words.buckets) {
      for (; counted != null; counted = counted.next) {
        WordTable.Posting entry = new WordTable.Posting();
        entry.file = file;
        entry.count = (int) counted.count;
        WordTable shard = shards[(int) (counted.hash >>> (64 - SHARD_BITS))];
        synchronized (shard) {
          WordTable.Word shared = shard.findOrAdd(counted.text, counted.hash);
          shared.count += counted.count;
          entry.next = shared.postings;
          shared.postings = entry;
        }
      }
    }
  }

  @Override
  long share(int index) throws IOException {
    Reader reader = new Reader();
    for (int file; (file = nextFile.getAndIncrement()) < files.size(); ) {
      reader.countFile(files.get(file));
      mergeFile(reader.words, file);
    }
    return 0;
  }

  private static long checksumOf(WordTable table) {
    long sum = 0;
    for (WordTable.Word next : table.buckets) {
      for (; next != null; next = next.next) {
        long places = 0;
        for (WordTable.Posting entry = next.postings; entry != null; entry = entry.next)
          places += Sequence.mix(entry.file + 1, entry.count & 0xffffffffL);
        sum += Sequence.mix(Sequence.mix(WordTable.hash(next.text), next.count), places);
      }
    }
    return sum;
  }

  @Override
  long run() throws Exception {
    for (int i = 0; i < shards.length; i++) shards[i] = new WordTable();
    nextFile.set(0);
    runShares();
    long checksum = 0;
    for (WordTable shard : shards) checksum += checksumOf(shard);
    return checksum;
  }
}
