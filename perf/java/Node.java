/** Two references and an int. */
final class Node {
  Node left;
  Node right;
  int value;
}
