/** The viewer's colours, light and dark. */
const COLOURS = {
  ground: ['#f6f5f1', '#15181b'],
  card: ['#ffffff', '#1d2125'],
  well: ['#e4e2db', '#2a2f34'],
  ink: ['#1e2528', '#e8eaea'],
  soft: ['#5d676c', '#9ba5aa'],
  rule: ['#c9c7c0', '#454c53'],
  agent: ['#0f766e', '#4fd1bd'],
  person: ['#f0a030', '#f2b04e'],
};

/** A picture for the docs. It has its own background, since the page around it may not follow the reader's scheme. */
export function svgPicture({ title, width, height, style, body }) {
  const [light, dark] = [0, 1].map((scheme) =>
    Object.entries(COLOURS).map(([name, pair]) => `--${name}: ${pair[scheme]}`),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${title}</title>
<style>
:root { ${light.join('; ')} }
@media (prefers-color-scheme: dark) { :root { ${dark.join('; ')} } }
text { fill: var(--ink); font-family: system-ui, "Segoe UI", "Liberation Sans", sans-serif }${style}
</style>
<rect width="${width}" height="${height}" rx="10" style="fill: var(--ground)"/>
${body}
</svg>
`;
}
