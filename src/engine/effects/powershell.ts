import { shellQuote } from '../../text/quote.ts';
import { CMDLET_ALIASES } from '../programs/rows/powershell.ts';

const TOKEN =
  /<#[\s\S]*?(?:#>|$)|#.*|@'[\s\S]*?(?:\n'@|$)|@"[\s\S]*?(?:\n"@|$)|`\r?\n|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|@?\{|[;|&)},\n]|(?:'(?:''|[^'])*'?|"(?:`[\s\S]|""|[^"`])*"?|\$\{[^}]*\}?|`[\s\S]|[^\s;|&(){},>'"`])+/g;
const PIECE = /'((?:''|[^'])*)'?|"((?:`[\s\S]|""|[^"`])*)"?|([^'"]+)/g;

const cmdletOf = (word: string): string | undefined =>
  Object.keys(CMDLET_ALIASES).find((name) => CMDLET_ALIASES[name]?.split(' ').includes(word.toLowerCase()));

/** Text in which variables count. Backslashes part folders. */
const expandable = (text: string): string =>
  text
    .replaceAll('\\', '/')
    .replace(
      /\$\{?env:(\w+)\}?|%(\w+)%|\$(home|pwd)\b/gi,
      (_, ...names) => `\${${(names[0] ?? names[1] ?? names[2]).toUpperCase()}}`,
    )
    .replace(/`([\s\S])|""/g, (_, letter = '"') => (/\w/.test(letter) ? letter : `\\${letter}`));

const wordFor = (token: string): string =>
  token.replace(PIECE, (_, single, double, bare) => {
    if (single !== undefined) return `''${shellQuote(single.replaceAll("''", "'").replace(/\\(?=[\w.*])/g, '/'))}`;
    return double !== undefined ? `"${expandable(double)}"` : expandable(bare).replace(/[<[\]]/g, '\\$&');
  });

/** cmd's switches, as in `rd /s /q`. */
const SWITCHES: Record<string, string> = { '/s': '-recurse', '/q': '-force', '/f': '-force' };
/** .NET calls, as the cmdlets that do the same. */
const METHODS: [RegExp, string][] = [
  [/\.download(?:string|data|file)$/i, 'invoke-webrequest'],
  [/scriptblock\]::create$/i, 'invoke-expression'],
  [/directory\]::delete$/i, 'remove-item -recurse'],
  [/file\]::delete$/i, 'remove-item'],
  [/file\]::(?:read|openread|opentext)\w*$/i, 'get-content'],
  [/file\]::(?:write|append)\w*$/i, 'set-content'],
];
const KEYWORD =
  /^(?:if|elseif|else|foreach|for|while|do|try|catch|finally|switch|return|function|%|\?|foreach-object|where-object)$/i;

/** A bash line that starts the same commands with the same words. Control flow is dropped, so every block runs. */
export function asBash(source: string): string {
  const out: string[] = [];
  let [command, open] = ['', 0];
  const tokens = source.match(TOKEN) ?? [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as string;
    if (/^(?:<?#|`\r?\n|,)/.test(token) || (!command && (token === '&' || token === '.' || KEYWORD.test(token))))
      continue;
    const assigned = command ? undefined : /^\$(?:env:)?(\w+)(?:=(.*))?$/is.exec(token);
    if (assigned && (assigned[2] !== undefined || tokens[at + 1] === '=')) {
      if (assigned[2] === undefined) at++;
      const value = assigned[2] || (/^['"]/.test(tokens[at + 1] ?? '') ? tokens[++at] : undefined);
      out.push(value ? `${assigned[1]}=${wordFor(value)}\n` : `${assigned[1]}=$unknown\n`);
    } else if (/^(?:[;&{}\n]|@\{)$/.test(token)) {
      out.push('\n');
      command = '';
    } else if (/^(?:&&|\|\|?)$/.test(token)) {
      out.push(token);
      command = '';
    } else if (token.endsWith('(')) {
      const cmdlet = METHODS.find(([method]) => method.test(tokens[at - 1] ?? ''))?.[1] ?? '';
      out.push(`${command ? '' : 'echo '}"$(${cmdlet}`);
      command = cmdlet;
      open++;
    } else if (token === ')') {
      if (open > 0) out.push(')"');
      [command, open] = [')', Math.max(open - 1, 0)];
    } else if (/^[\d*]?>/.test(token)) out.push(token.replace('*', '&'));
    else if (/^@['"]/.test(token)) out.push(`${command ? '' : 'echo '}${shellQuote(token.slice(2, -2))}`);
    else if (command)
      out.push(
        (command === 'remove-item' && SWITCHES[token.toLowerCase()]) ||
          (token === '$null' ? '/dev/null' : wordFor(token)),
      );
    else {
      command = cmdletOf(token) ?? token.toLowerCase();
      // A string by itself is printed, unless it is called.
      const isValue = /^['"$]/.test(token) && !/^[&.]$/.test(tokens[at - 1] ?? '');
      out.push(isValue ? `echo ${wordFor(token)}` : (cmdletOf(token) ?? wordFor(token)));
    }
  }
  return `${out.join(' ')}${' )"'.repeat(open)}`;
}
