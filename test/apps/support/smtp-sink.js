import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';

/** An SMTP server that passes nothing on, and writes each mail to a file in `folder`. */
export function smtpSink(folder) {
  fs.mkdirSync(folder);
  return net.createServer((socket) => {
    const reply = (line) => socket.write(`${line}\r\n`);
    let mail;
    const lines = createInterface({ input: socket, crlfDelay: Infinity });
    lines.on('error', (error) => console.error(`the SMTP sink lost a client: ${error.message}`));
    lines.on('line', (line) => {
      if (mail && line === '.') {
        fs.writeFileSync(path.join(folder, `${randomUUID()}.eml`), mail.join('\n'));
        mail = undefined;
        reply('250 kept');
      } else if (mail) mail.push(line.replace(/^\./, ''));
      else if (line === 'DATA') {
        mail = [];
        reply('354 go on');
      } else if (line === 'QUIT') socket.end('221 bye\r\n');
      else reply('250 ok');
    });
    reply('220 localhost');
  });
}
