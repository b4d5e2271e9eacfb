const REGIONS = ['North', 'South', 'East', 'West'];
const SALES = Array.from({ length: 48 }, (_, index) => [
  `2024-${String(1 + Math.floor(index / 4)).padStart(2, '0')}`,
  REGIONS[index % 4],
  120 + ((index * 53) % 90),
]);
const totalOf = (name) => SALES.filter(([, region]) => region === name).reduce((sum, [, , units]) => sum + units, 0);

export const markdownCell = (source) => ({ cell_type: 'markdown', source });
export const codeCell = (source, outputs = [], count = null) => ({
  cell_type: 'code',
  source,
  outputs,
  execution_count: count,
});

export function notebook(cells) {
  return JSON.stringify({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: 'python3', display_name: 'Python 3 (ipykernel)', language: 'python' } },
    cells: cells.map((cell, index) => ({ id: `cell-${index}`, metadata: {}, ...cell })),
  });
}

const TABLE = `<table><tr><th>Region</th><th>Units</th></tr>${REGIONS.map(
  (region) => `<tr><td>${region}</td><td>${totalOf(region)}</td></tr>`,
).join('')}</table>`;

const check = (number) => `def check_${number}(rows):
    """Rule ${number}: no month may pass its limit."""
    limit = ${200 + number * 7}
    return all(row["units"] <= limit for row in rows)

`;

export const FILES = {
  'sales.csv': `month,region,units\n${SALES.join('\n')}\n`,
  'notes.md': '# Notes\n\n- Ask **Bob** about the March figures\n- Rerun `report.py` each month\n',
  'report.py': Array.from({ length: 50 }, (_, index) => check(index + 1)).join('\n'),
  'archive/2023.csv': 'month,region,units\n2023-12,North,131\n',
  'sales.ipynb': notebook([
    markdownCell('# Sales in 2024\n\nUnits sold by **region**, from `sales.csv`.'),
    codeCell(
      'import csv\n\nwith open("sales.csv") as file:\n    rows = list(csv.DictReader(file))\nprint(len(rows), "rows")',
      [{ output_type: 'stream', name: 'stdout', text: '48 rows\n' }],
      1,
    ),
    codeCell(
      'show_totals(rows)',
      [{ output_type: 'display_data', metadata: {}, data: { 'text/html': TABLE, 'text/plain': 'Totals' } }],
      2,
    ),
    codeCell(
      'rows[0]["price"]',
      [{ output_type: 'error', ename: 'KeyError', evalue: "'price'", traceback: ["KeyError: 'price'"] }],
      3,
    ),
  ]),
};
