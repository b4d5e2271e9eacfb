import Quill from 'quill';
import 'quill/dist/quill.snow.css';

const quill = new Quill('#app', {
  theme: 'snow',
  placeholder: 'Write a note',
  modules: {
    toolbar: [
      [{ header: [1, 2, false] }],
      ['bold', 'italic', 'link'],
      [{ list: 'ordered' }, { list: 'bullet' }],
      ['clean'],
    ],
  },
});
quill.setText('An old draft\n');
window.state = () => quill.getContents().ops;
