import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  doc: Array.from({ length: 500 }, (_, index) => `let total${index} = price * ${index};`).join('\n'),
  extensions: [basicSetup, EditorView.theme({ '&': { height: '300px' } })],
  parent: document.getElementById('app'),
});
window.state = () => view.state.doc.toString();
