import { person } from './people.js';

const CITIES = ['Leeds', 'Porto', 'Kraków', 'Lyon', 'Malmö', 'Turin', 'Ghent'];
const GOODS = ['Kettle', 'Lamp', 'Rug', 'Teapot', 'Stool', 'Mirror', 'Clock', 'Vase', 'Blanket', 'Tray'];
const FINISHES = ['Copper', 'Oak', 'Slate'];
const STATUSES = ['paid', 'shipped', 'shipped', 'new', 'refunded'];

const day = (index) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10);
const rows = (length, cells) =>
  Array.from({ length }, (_, index) => `(${JSON.stringify([index + 1, ...cells(index)]).slice(1, -1)})`).join(',\n');

export const SHOP = `
CREATE TABLE customers (
  id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(80) NOT NULL, email VARCHAR(120) NOT NULL UNIQUE,
  city VARCHAR(40) NOT NULL, joined DATE NOT NULL, note VARCHAR(200)
);
CREATE TABLE products (
  id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(80) NOT NULL, price DECIMAL(8, 2) NOT NULL, stock INT NOT NULL
);
CREATE TABLE orders (
  id INT PRIMARY KEY AUTO_INCREMENT, customer_id INT NOT NULL REFERENCES customers (id),
  product_id INT NOT NULL REFERENCES products (id), quantity INT NOT NULL,
  status ENUM('new', 'paid', 'shipped', 'refunded') NOT NULL, placed DATE NOT NULL
);
INSERT INTO customers VALUES ${rows(60, (index) => [
  person(index).name,
  person(index).email,
  CITIES[(index * 3) % CITIES.length],
  day(index * 5),
  index % 9 === 2 ? 'Ring twice, ask for "the office"' : null,
])};
INSERT INTO products VALUES ${rows(30, (index) => [
  `${FINISHES[index % 3]} ${GOODS[index % 10]}`,
  9.5 + ((index * 37) % 120),
  (index * 13) % 41,
])};
INSERT INTO orders VALUES ${rows(200, (index) => [
  1 + ((index * 7) % 60),
  1 + ((index * 11) % 30),
  1 + (index % 4),
  STATUSES[index % 5],
  day(100 + index),
])};
`;
