import { person } from './people.js';

export const block = (name, html, attributes) =>
  `<!-- wp:${name} ${attributes ? `${JSON.stringify(attributes)} ` : ''}-->\n${html}\n<!-- /wp:${name} -->`;
export const paragraph = (html) => block('paragraph', `<p>${html}</p>`);
const heading = (text) => block('heading', `<h2>${text}</h2>`);
const list = (items) =>
  block('list', `<ul>${items.map((item) => block('list-item', `<li>${item}</li>`)).join('')}</ul>`);
const row = (tag, cells) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;

const HARVEST = [
  paragraph('The <strong>autumn harvest</strong> is in, and it was the <em>best</em> since we opened the garden.'),
  heading('What we picked'),
  block(
    'table',
    `<figure class="wp-block-table"><table><thead>${row('th', ['Crop', 'Weight', 'Price'])}</thead><tbody>${[
      row('td', ['Potatoes', '412 kg', '<s>£1.40</s> £1.10']),
      row('td', ['Leeks', '96 kg', '£2.25']),
      row('td', ['Squash', '158 kg', '£1.80']),
    ].join('')}</tbody></table></figure>`,
  ),
  block(
    'image',
    '<figure class="wp-block-image"><img src="IMAGE_URL" alt="Harvest by month" class="wp-image-100"/><figcaption class="wp-element-caption">September was the peak.</figcaption></figure>',
    { id: 100 },
  ),
  heading('Next steps'),
  list(['Clear beds 4 to 9', 'Order 12 m<sup>3</sup> of compost', 'Read the <a href="/?page_id=120">plot rules</a>']),
];

const NOTES = [
  ['Building a cold frame', 'Projects', 'Two old windows and a pallet are enough to keep lettuce going until January.'],
  ['Seed swap on Saturday', 'Events', 'Bring labelled envelopes. The shed opens at ten, and tea is free.'],
  ['Why our tomatoes split', 'Advice', 'Uneven watering makes the fruit grow faster than its skin.'],
  ['The new water butts', 'Projects', 'Six butts now collect rain from the shed roof, about 1,200 litres in all.'],
  ['A beginner’s guide to compost', 'Advice', 'Mix green and brown waste in equal parts, and turn it every month.'],
  ['Minutes of the spring meeting', 'News', 'Members voted 31 to 4 to keep the plot fee unchanged.'],
  ['Slugs: what worked', 'Advice', 'Copper tape did little. Evening patrols and a pond for frogs did a lot.'],
  ['Open day photos', 'Events', 'More than two hundred neighbours came, in spite of the rain.'],
  ['Bees arrive in May', 'News', 'Two hives will stand behind the orchard, away from the paths.'],
  ['Winter opening hours', 'News', 'From November the gate is locked at dusk.', 'draft'],
  ['Pruning the orchard', 'Advice', 'Take out dead and crossing branches first.', 'pending'],
];

const COMMENTS = [
  ['What a year! The leeks were wonderful.', 1],
  ['Can members buy the squash in bulk?', 1],
  ['I can help to clear the beds on Sunday.', 1],
  ['Is the compost free of peat?', 0],
  ['Cheap watches, best prices, visit today', 0],
];

export const SITE = {
  title: 'Mill Lane Garden',
  options: { blogdescription: 'A community allotment', show_avatars: 0, permalink_structure: '' },
  users: ['editor', 'author', 'subscriber'].map((role, index) => {
    const { name, email } = person(index);
    return { user_login: email.split('.')[0], user_email: email, display_name: name, role };
  }),
  posts: [
    { import_id: 101, title: 'The autumn harvest', category: 'News', content: HARVEST, tags_input: ['harvest'] },
    ...NOTES.map(([title, category, text, status], index) => ({
      import_id: 102 + index,
      post_author: 1 + (index % 3),
      title,
      category,
      content: [paragraph(text)],
      status,
    })),
    {
      import_id: 120,
      post_type: 'page',
      title: 'Plot rules',
      content: [paragraph('Every member agrees to these.'), list(['No bonfires before six', 'Dogs stay on a lead'])],
    },
  ].map(({ title, content, status = 'publish', ...post }, index) => ({
    ...post,
    post_title: title,
    post_content: content.join('\n\n'),
    post_status: status,
    post_date: `2024-10-${28 - index} 09:30:00`,
  })),
  comments: COMMENTS.map(([text, approved], index) => ({
    comment_post_ID: 101,
    comment_author: person(index + 3).name,
    comment_author_email: person(index + 3).email,
    comment_content: text,
    comment_approved: approved,
    comment_date: `2024-10-29 1${index}:00:00`,
  })),
};
