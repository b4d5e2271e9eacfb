// Node code is checked without the DOM's types. These stand in for those that the exports of src/injected name.

interface Node {
  nodeType: number;
}
type Element = Node;
type HTMLInputElement = Node;
type ShadowRoot = Node;
type ScrollLogicalPosition = 'start' | 'center' | 'end' | 'nearest';
