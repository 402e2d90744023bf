import { hasRandomRun, isLiteral, isPlaceholder, looksRandom, QUOTE, type Secret } from './value.ts';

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

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]){0,8}([\w+/=][\w+/=\s\\:,]{20,})/dg;

const WORDS = /^(?:[a-z]{0,19}(?:[A-Z][a-z]{2,19}){0,8}|[A-Z]{1,8})\d{0,6}$/;

/** A prefix alone may start a name, as in the branch `sk-refactor_database_layer2`. An issuer's part is no words. */
const isIssued = (token: string): boolean =>
  !isPlaceholder(token) &&
  (token.startsWith('sk-')
    ? hasRandomRun(token)
    : /^A[KS]IA/.test(token) || !token.split(/[-_.]/).every((piece) => WORDS.test(piece)));

/** A JWT names no issuer, and `sk-` may be someone's initials unless it is as long as a key. */
const isCertain = (token: string): boolean => isIssued(token) && !/^eyJ|^sk-.{0,31}$/.test(token);

/** Issuer-prefixed tokens and private keys: the only findings that are no guess. */
export const holdsCertainSecret = (text: string): boolean =>
  [...text.matchAll(TOKEN)].some(([token]) => isCertain(token)) ||
  [...text.matchAll(PRIVATE_KEY)].some(([, body = '']) => hasRandomRun(body));

const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg;
/** The password runs to the last `@`, as people leave one in it unescaped. */
const URL_PASSWORD = /:\/\/[^\s/:"']{0,200}:([^\s/"']+)@/dg;
/** People leave a slash unescaped too. After digits, it would be a port and a path. */
const URL_PASSWORD_WITH_SLASH = /:\/\/[\w.-]{1,64}:(?!\d*\/)([^\s"'@]{8,200})@/dg;
/** A program that reads a credential from its input. */
const READER = String.raw`(?:sudo (?:-\w+ ){0,5}-\w?S|(?:sudo )?chpasswd|gh secret set|[^|;&\n]{1,200}--(?:password-stdin|with-token|with-api-key|passphrase-fd|stdin-password))`;
const PIPED = new RegExp(
  String.raw`\b(?:echo|printf)(?: +-[ne]+| +[\\"']{0,8}%s[\\n"']{0,12})? +(?:${QUOTE})?([^\s"'\\|](?:[^"'|;&\n]{1,300}?|(?<=["'].)[^"'\n]{1,300}?))(?:\\+n)?(?:${QUOTE})? *\| *${READER}`,
  'dg',
);
const URL_TOKEN = /:\/\/([\w-]{20,}):?(?:x-oauth-basic)?@/dg;

/** Most text has no shape's `sign`, and a short run then compiles none of the large expressions. */
const SHAPES: { sign: RegExp; shape: RegExp; holds(value: string): boolean }[] = [
  { sign: /[\w.=-]{16}/, shape: TOKEN, holds: isIssued },
  { sign: /PRIVATE/, shape: PRIVATE_KEY, holds: () => true },
  { sign: /\.com\//, shape: WEBHOOK, holds: isLiteral },
  { sign: /@/, shape: URL_PASSWORD, holds: isLiteral },
  {
    sign: /@/,
    shape: URL_PASSWORD_WITH_SLASH,
    holds: (value) => value.includes('/') && isLiteral(value) && !value.includes('$'),
  },
  { sign: /echo|printf/, shape: PIPED, holds: isLiteral },
  { sign: /@/, shape: URL_TOKEN, holds: looksRandom },
];

const ANY_SIGN = new RegExp([...new Set(SHAPES.map(({ sign }) => sign.source))].join('|'));

/** Credentials that their own shape, or their place in a URL or a pipe, gives away. */
export function shapedSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  if (!ANY_SIGN.test(text)) return found;
  for (const { sign, shape, holds } of SHAPES) {
    if (!sign.test(text)) continue;
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [match.index, shape.lastIndex];
      if (holds(text.slice(start, end))) found.push({ start, end, sure: true });
    }
  }
  return found;
}
