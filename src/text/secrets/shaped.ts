import { hasRandomRun, isLiteral, isPlaceholder, looksRandom, type Span, valueAt } from './value.ts';

/** Tokens that their issuers mark with a prefix. */
const TOKENS = [
  /(?:gh[pousr]_|github_pat_|glpat-|gl(?:dt|rt|ptt)-|xox[abeprs]-|xapp-|sk-ant-|sk-proj-|dckr_pat_|pypi-AgE)[\w-]{16,}/,
  /(?:[sr]k_(?:live|test)_|whsec_|sb_secret_|sbp_|shp(?:at|ss|ca)_|do[opr]_v1_|lin_api_|sntry[su]_|GOCSPX-)[\w-]{16,}/,
  /(?:npm_|hf_|gsk_|r8_|xai-|pplx-|ntn_|nfp_|dapi|figd_|PMAK-)[A-Za-z\d]{30}[\w-]*/,
  /sk-(?:[a-z\d]{1,10}-){0,2}[A-Za-z\d_]{16}[\w-]*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|(?:ya29|hvs)\.[\w.-]{20,}|SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /ATATT[\w=-]{20,}|AGE-SECRET-KEY-1\w{20,}|(?:bot)?\d{8,10}:AA[\w-]{30,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?/,
];
/** A token may follow an escape such as `\n` or `%20`. */
const TOKEN = new RegExp(
  String.raw`(?<=^|[^\w-]|\\[nrt]|%\w\w|\s-\w)(?:${TOKENS.map(({ source }) => source).join('|')})`,
  'g',
);

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]){0,8}([\w+/=][\w+/=\s\\:,]{20,})/g;

/** A prefix alone may start a name, as in the branch `sk-refactor_database_layer2`. An issuer's part is random. */
const isIssued = (token: string): boolean => !isPlaceholder(token) && hasRandomRun(token);

/** Issuer-prefixed tokens and private keys: the only findings that are no guess. A JWT names no issuer. */
export const holdsIssuedSecret = (text: string): boolean =>
  [...text.matchAll(TOKEN)].some(([token]) => isIssued(token) && !token.startsWith('eyJ')) ||
  [...text.matchAll(PRIVATE_KEY)].some(([, body = '']) => hasRandomRun(body));

const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/g;
/** The password runs to the last `@`, as people leave one in it unescaped. */
const URL_PASSWORD = /:\/\/[^\s/:"']{0,200}:([^\s/"']+)@/g;
/** People leave a slash unescaped too. After digits, it would be a port and a path. */
const URL_PASSWORD_WITH_SLASH = /:\/\/[\w.-]{1,64}:(?!\d*\/)([^\s"'@]{8,200})@/g;
const PIPED =
  /\b(?:echo|printf)(?: -n| '?%s'?)? [\\"']{0,3}([^\s"'\\]{8,300})[\\"']{0,3} ?\| ?[\w .:/=-]{1,200}--(?:password-stdin|with-token)/g;
const URL_TOKEN = /:\/\/([\w-]{20,}):?(?:x-oauth-basic)?@/g;

/** Each with a cheap sign that it needs, so that ordinary text never has the large patterns compiled. */
const SHAPES: [sign: RegExp, shape: RegExp, holds: (value: string) => boolean][] = [
  [/[\w-]{19}|eyJ|(?:ya29|hvs|SG)\./, TOKEN, isIssued],
  [/-----/, PRIVATE_KEY, () => true],
  [/\.com\//, WEBHOOK, isLiteral],
  [/@/, URL_PASSWORD, isLiteral],
  [/@/, URL_PASSWORD_WITH_SLASH, (value) => value.includes('/') && isLiteral(value) && !value.includes('$')],
  [/--(?:password-stdin|with-token)/, PIPED, isLiteral],
  [/@/, URL_TOKEN, looksRandom],
];

/** Short options mean something else to each program. Each pattern ends where the credential starts. */
const OPTIONS: [program: string, option: string][] = [
  [
    'curl|wget|https?|xh',
    String.raw`(?:-[a-zA-Z]{0,5}[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])[\\"']{0,8}[^\s:"']{0,200}:(?!//)`,
  ],
  [String.raw`mysql\w{0,8}|mariadb|7z`, '-p'],
  ['sshpass', '(?<=sshpass )-p ?'],
  [String.raw`(?:docker|podman|az|oc|helm registry) login|mongo\w{0,8}|cypher-shell`, '-p '],
  ['redis-cli', '-a '],
  ['vercel', '-t '],
  ['gh auth login', '<<< ?'],
  ['sqlcmd|bcp|zip|unzip', '-P ?'],
  ['ldapsearch|ldapmodify|ldapadd', '-w '],
  ['gh secret set', '(?:-b|--body)[ =]'],
  ['openssl', '(?:-k |-pass(?:in|out)? pass:)'],
  ['keytool|jarsigner', '-(?:store|key)pass '],
  ['USER|user', '(?:IDENTIFIED BY|identified by) '],
];
const PROGRAM = new RegExp(String.raw`\b(?:${OPTIONS.map(([program]) => program).join('|')})(?= )`);
let options: RegExp[] | undefined;

function optionSecrets(text: string): Span[] {
  if (!PROGRAM.test(text)) return [];
  // The look-behind runs only where the option stands, and no further back than its own command.
  options ??= OPTIONS.map(
    ([program, option]) =>
      new RegExp(String.raw` (?=${option})(?<=\b(?:${program}) (?:(?:(?! [|&;]|; ).){0,300} )?)${option}`, 'g'),
  );
  return options
    .flatMap((option) => Array.from(text.matchAll(option), (match) => valueAt(text, match.index + match[0].length)))
    .filter((span) => isLiteral(text.slice(...span)));
}

/** Most text holds none, and one search is quicker than six. */
const ANY_SIGN = new RegExp([PROGRAM, ...SHAPES.map(([sign]) => sign)].map(({ source }) => source).join('|'));

/** Credentials that their own shape, or their place in a URL or a known command, gives away. */
export function shapedSecrets(text: string): Span[] {
  if (!ANY_SIGN.test(text)) return [];
  const spans = optionSecrets(text);
  for (const [, shape, holds] of SHAPES.filter(([sign]) => sign.test(text))) {
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      const value = match[1] ?? match[0];
      const start = match.index + match[0].lastIndexOf(value);
      if (holds(value)) spans.push([start, start + value.length]);
    }
  }
  return spans;
}
