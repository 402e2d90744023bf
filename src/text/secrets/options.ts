import { isLiteral, looksLikePassword, looksRandom, type Secret, valueSpanAt } from './value.ts';

/** Short options mean something else to each program. Each pattern ends where the credential starts. */
const OPTIONS: [program: string, option: string][] = [
  [
    'curl|wget|https?|xh',
    String.raw`(?:-[a-zA-Z]{0,5}[uU] *|-a +|--(?:proxy-)?user[ =]|--auth[ =])[\\"']{0,8}[^\s:"']{0,200}:(?!//)`,
  ],
  [String.raw`mysql\w{0,8}|mariadb(?:-dump|-admin)?|7za?`, String.raw`-p(?!(?:ort|rotocol|assword)\b)`],
  ['sshpass', '(?<=^ +)-p *'],
  [String.raw`(?:docker|podman|az|oc|helm registry) login|mongo\w{0,8}|cypher-shell`, '(?:-p +|<<< *)'],
  ['redis-cli', '-a +'],
  ['vercel', '-t +'],
  ['gh auth login|sudo -S', '<<< *'],
  ['sqlcmd|bcp|zip|unzip', '-P *'],
  ['ldapsearch|ldapmodify|ldapadd', '-w +'],
  ['gh secret set', '(?:-b|--body)[ =]'],
  ['openssl(?! speed)', '(?:-k +|-pass(?:in|out)? pass:)'],
  ['keytool|jarsigner', '-(?:store|key)pass +'],
  ['(?:CREATE|ALTER) USER|(?:create|alter) user', '(?:IDENTIFIED BY|identified by) +'],
];
const PROGRAM = new RegExp(String.raw`\b(?:${OPTIONS.map(([program]) => `(${program})`).join('|')})(?= )`, 'g');
/** How far from its program an option is looked for, which keeps the work linear. */
const REACH = 300;

/** What may stand before a command's program: settings and wrappers, as in `A=1 sudo -u db /usr/bin/`. */
const LEAD_IN =
  /^(?:(?:\w+=\S*|sudo(?: -u \S+| -\w)*|timeout \S+|-\w+|env|time|nice|nohup|exec|command|xargs|npx|do|then|if|!) +)*(?:\S*\/)?$/;
/** A program that starts another, as in `docker exec db `. After an option, as in `--name `, the word is a value. */
const RUNNER = /\b(?:(?:docker|podman|compose|kubectl|oc)\b.* (?:exec|run)|ssh) (?:.* )?(?:(?:--|[^-\s]\S*) |\S*\/)$/;

/** Whether the word after `before` is a program that runs, unlike `mongo` in `pytest tests/mongo -p x`. */
function isRun(before: string): boolean {
  const command =
    before
      .replace(/(?<==)(["'])[^"']*\1/g, '')
      .split(/[(;|&"'`\n]|: /)
      .at(-1) ?? '';
  return LEAD_IN.test(command.trimStart()) || RUNNER.test(command);
}

/** Credentials that are given to a known program's option, as in `mysql -pSECRET`. */
export function optionSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (let named = PROGRAM.exec(text); named; named = PROGRAM.exec(text)) {
    const { 0: program, index } = named;
    const option = OPTIONS[named.indexOf(program, 1) - 1]?.[1];
    const from = index + program.length;
    const [rest = ''] = text.slice(from, from + REACH).split(/ [|&;]|; /, 1);
    const match = option && new RegExp(` ${option}`).exec(rest);
    if (!match) continue;
    const [start, end] = valueSpanAt(text, from + match.index + match[0].length);
    const value = text.slice(start, end);
    // `-p 80:80` and `-u 1000:1000` are docker's.
    if (!isLiteral(value) || /(?:^| )\d+:\d+$/.test(match[0] + value)) continue;
    const sure = isRun(text.slice(Math.max(index - REACH, 0), index)) || looksRandom(value);
    if (sure || looksLikePassword(value)) found.push({ start, end, sure });
  }
  return found;
}
