import Sortable from 'sortablejs';

const list = (title, cards) =>
  `<div><h2>${title}</h2><ul>${cards.map((card) => `<li data-id="${card}">${card}</li>`).join('')}</ul></div>`;
document.getElementById('app').innerHTML = `
  <style>
    #app { display: flex; gap: 40px }
    ul { width: 200px; min-height: 60px; padding: 0; list-style: none }
    li { padding: 12px; border: 1px solid gray; cursor: move }
  </style>
  ${list('To do', ['Plan', 'Build', 'Test', 'Ship'])}
  ${list('Done', ['Hire'])}
  ${list('Ranking', ['Gold', 'Silver', 'Bronze'])}`;

// The first two lists use the browser's own drag and drop. The third follows the pointer instead.
const [todo, done, ranking] = document.querySelectorAll('ul');
const lists = [
  Sortable.create(todo, { group: 'board', animation: 150 }),
  Sortable.create(done, { group: 'board', animation: 150 }),
  Sortable.create(ranking, { forceFallback: true, animation: 150 }),
];
window.state = () => lists.map((each) => each.toArray());
