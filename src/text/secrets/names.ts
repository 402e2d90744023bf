/** What a name says of its value: it is a credential, it often is, or it is one only if it is long and random. */
export type Strength = 'credential' | 'ambiguous' | 'hint';

export const HINT = /token|secret|pass|pw|key|auth|cred|cookie|session|sig|pat\b|jwt|bearer/i;

const CREDENTIAL =
  /(?:passw(?:or)?d|passphrase|sshpass|(?:^|_)pwd|(?:db|pg|mysql|redis|smtp|mail|admin|root|user|ftp|ssh|auth)_?(?:pass|pw)|(?:api|access|secret|master|encryption|auth|app)_?key|key_base|authorization|(?:client|jwt|app|api|auth|session|cookie|webhook|signing|consumer)_?secret|(?:api|auth|access|refresh|bearer|bot|private|github|gh|gitlab|npm|slack|vault)_?token)$/;
/** A compiler has passes, a tokenizer has tokens, and a cluster's secrets have names. */
const AMBIGUOUS = /(?:token|secret|(?:^|_)(?:pass|pw|pat|jwt)|(?:private|license|signing|account|role)_?key|cookie)$/;
const HINTING =
  /(?:^|_)(?:token|secret|password|key|apikey|auth|credentials?|session(?:id)?|sig|signature|bearer)(?:_|$)/;

/** A fact about a credential, as in TOKEN_FILE, or a script such as new_session.py. */
const ABOUT =
  /_(?:file|path|dir|url|uri|name|id|type|env|var|stdin|ttl|limit|count|length|header|helper|sock|arn|ref|address|hash|fingerprint|prefix|py|sh|js|ts|rb)$/;
/** A switch, or another sense of the word. */
const OTHER_SENSE =
  /(?:^|_)(?:no|ask|with|use|skip|prompt|max|min|cache|sort|primary|foreign|partition|idempotency|public|publishable|page|next|continuation|eos|bos|pad|unk|sep|mask|stop|design|first|second|requires?|allow|enable|disable|show|hide|has|existing|pull|recv|send|host|object|row|issue)_(?:[a-z]+_)?(?:token|key|pass|password|secret)$|^(?:old_?)?pwd$|^user_signingkey$/;

export function strengthOf(name: string): Strength | undefined {
  // In a connection string, unlike the shell's PWD.
  if (name === 'Pwd') return 'credential';
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-.]+/g, '_')
    .replace(/^_+/, '')
    .toLowerCase();
  if (ABOUT.test(words) || OTHER_SENSE.test(words)) return undefined;
  return CREDENTIAL.test(words)
    ? 'credential'
    : AMBIGUOUS.test(words)
      ? 'ambiguous'
      : HINTING.test(words)
        ? 'hint'
        : undefined;
}
