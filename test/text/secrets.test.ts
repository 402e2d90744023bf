import { describe, expect, test } from 'vitest';
import { gitPawRules, SCRIPTS_LAYOUT } from '../../src/policy/git-paw.ts';
import { digest } from '../../src/text/digest.ts';
import { shellQuote } from '../../src/text/quote.ts';
import { holdsSecret, maskSecrets } from '../../src/text/secrets.ts';

// Made up, and put together here so that no scanner takes this file for a leak.
const random = (length) => 'q7Lm2Zx9Rt4Vb8Nc3Kd6'.repeat(10).slice(0, length);
const token = (prefix, length = 36) => prefix.replace('|', '') + random(length);
const WORD = ['hun', 'ter2'].join('');
const COMMIT = digest('commit').slice(-40);

/** `§` marks where the secret goes. */
const SECRETS = [
  ...[
    'gh|p_',
    'github|_pat_',
    'gl|pat-',
    'xo|xb-',
    'sk|-',
    'sk|-ant-api03-',
    'sk|-or-v1-',
    'sk|_live_',
    'np|m_',
    'h|f_',
    'AI|za',
  ].map((prefix) => ['tool login §', token(prefix)]),
  ['aws s3 ls §', token('AK|IA', 16).toUpperCase()],
  ['echo §', [token('ey|J', 20), token('ey|J', 30), random(30)].join('.')],
  ['curl https://hooks.slack.com/services/§', `T01/B02/${random(24)}`],
  [`echo "-----BEGIN RSA PRIVATE ${'KEY'}-----\\n§-----END"`, random(64)],
  ['API_KEY=§ make deploy', WORD],
  ['psql postgres://app:§@db/app', 'Zq8x/K2mP9vL4'],
  ['ngrok config add-authtoken §', '2aB7xK9mQ4rT1vW8yZ3cD6eF'],
  ['vercel -t §', WORD],
  ['gh auth login --with-token <<< §', WORD],
  ['echo § | docker login -u me --password-stdin', 'hunter2hunter2'],
  ['aws configure set aws_secret_access_key §', 'wJalrXUtnFEMI/KMDENG/bPxRfiCYzzzzzKEYabc'],
  ['grep -r "api_key=§" .', '2aB7xK9mQ4rT1vW8yZ3cD6eF'],
  ['PGPASSWORD=§ psql -h db', 'postgres'],
  ['PGPASSWORD="§" psql', 'two words & (more)'],
  ["DB_PASS='§' ./run", 'p@ss;w0rd!'],
  ["export GH_TOKEN=''§''", WORD],
  ["DB_PASS='§' ./run", '$up3r!'],
  ['DB_PASS=§ ./run', '@pw4me'],
  ['API_KEY=§ make', `example${random(12)}`],
  ['export NPM_TOKEN=§:*', WORD],
  ['TOKEN=§', COMMIT],
  ['AWS_SECRET_ACCESS_KEY=§ aws s3 ls', `/${random(20)}/${random(18)}`],
  ['STRIPE_KEY=§ node pay.js', random(24)],
  ['API_KEY_PROD=§ make', random(24)],
  ['docker run -e POSTGRES_PASSWORD=§ postgres', WORD],
  ['$env:API_TOKEN = "§"', WORD],
  ['npm config set //r.test/:_authToken=§', WORD],
  ['aws configure set aws_secret_access_key §', random(40)],
  ['curl -H "Authorization: Bearer §" https://a.test', WORD],
  ["curl -H 'Authorization: Basic §' https://a.test", `${random(10)}==`],
  ['curl -H "authorization: token §"', COMMIT],
  ['curl -H "X-Api-Key: §" https://a.test', WORD],
  ['curl -H "PRIVATE-TOKEN: §"', WORD],
  ['curl -H "apikey:§"', WORD],
  ['curl -H "Cookie: §" https://a.test', `theme=dark; sid=${WORD}`],
  ['psql postgres://app:§@db.test/main', WORD],
  ['psql postgres://app:§@db.test/main', 'p@ss1'],
  ['redis-cli -u redis://:§@db.test', WORD],
  ['git clone https://§@git.test/a.git', COMMIT],
  ['curl "https://a.test/?page=2&access_token=§&x=1"', WORD],
  ['curl https://a.test/?key=§', random(24)],
  ['sqlcmd "Server=db;Pwd=§;Encrypt=true"', WORD],
  ['vercel --token § deploy', WORD],
  ['tool --api-key=§', WORD],
  ['tool --password "§"', 'two words'],
  ['curl -s -u admin:§ https://a.test', WORD],
  ['curl https://a.test --user "admin:§"', WORD],
  ['mysql -u root -p§ shop', WORD],
  ["sshpass -p '§' ssh -p 2222 host", WORD],
  ['docker login -u me -p § r.test', WORD],
  ['redis-cli -a § ping', WORD],
  ['gh secret set NAME --body "§"', WORD],
  [`curl -d '{"user":"me","password":"§"}'`, WORD],
  ['curl -d "{\\"clientSecret\\": \\"§\\"}"', WORD],
  [`curl -d '{"Authorization": "Bearer §"}'`, WORD],
  ['curl -d "user=me&password=§"', WORD],
  [`node -e "login({password: '§'})"`, WORD],
  [`psql -c "ALTER USER app PASSWORD '§'"`, WORD],
];

const FORMS = {
  'a rule': (rule) => rule,
  'a sentence': (rule) => `Remove ${rule} from line 3.`,
  'JSON text': (rule) => JSON.stringify({ allow: [rule] }),
  'shell-quoted text': shellQuote,
  'shell-quoted JSON text': (rule) => shellQuote(JSON.stringify([rule])),
};

describe.each(Object.entries(FORMS))('in %s', (_, form) => {
  test.each(SECRETS)('masks %s', (command, secret) => {
    const [text, masked] = [secret, '[secret]'].map((value) => form(`Bash(${command.replace('§', value)})`));
    expect(maskSecrets(text)).toBe(masked);
    expect([holdsSecret(text), holdsSecret(masked)]).toEqual([true, false]);
  });

  test.each([
    'TOKEN=$TOKEN make',
    'TOKEN="${GH_TOKEN}" make',
    'TOKEN=$(cat token.txt) make',
    'TOKEN=$\\(gh auth token\\) make',
    'curl -F token=@token.txt',
    'TOKEN= make deploy',
    'TOKEN="" make deploy',
    'API_KEY=* make *',
    'API_KEY=:*',
    'API_KEY=sk-* make',
    'API_KEY=... make',
    'API_KEY=<key> make',
    'API_KEY=your_api_key_here make',
    'API_KEY=test-key npm test',
    `echo ghp_${'x'.repeat(36)}`,
    'TOKEN_FILE=/run/token1 MAX_TOKENS=4096 SORT_KEY=name USE_TOKEN=always make',
    'GOOGLE_APPLICATION_CREDENTIALS=./sa.json PRIVATE_KEY=~/.ssh/id_ed25519 make',
    `CACHE_KEY=${COMMIT} make`,
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://a.test:8080/a@b',
    'curl -H "Authorization: Bearer *',
    'psql postgres://user:password@localhost/db',
    'git clone ssh://git@git.test:22/a.git',
    'grep "API_KEY=" .env "other"',
    'grep -E "TOKEN=|SECRET=" .env',
    "sed 's/PASSWORD=.*/PASSWORD=/' .env",
    'grep -rn password src',
    'grep -rn "api_key=settings" src',
    'psql --password -U me',
    'mysql --password mydb',
    'curl --cookie cookies.jar localhost',
    'sed -i s/password=old/password=new/ f',
    'git commit -m "fix: token=refresh handling"',
    'make PASS=2',
    'gh auth token:*',
    'gh auth login --with-token < token.txt',
    'npm run token:refresh',
    'docker login --password-stdin r.test',
    'docker run -u 1000:1000 -p 80:80 mysql',
    'mysql -u root -p shop',
    'mysql shop && mkdir -pv out',
    'ansible-playbook --ask-become-pass site',
    'gcloud secrets versions access 1 --secret=db-login',
    'git checkout task-1234-add-the-new-login-page sk-learn-pipeline-refactor',
    `git show ${COMMIT}`,
    `docker pull app@${digest('image')}`,
    'cat src/auth/token.ts:12',
  ])('leaves %s', (command) => {
    const text = form(`Bash(${command})`);
    expect(maskSecrets(text)).toBe(text);
  });
});

test.each([
  'A rule holds a secret: rotate it, then prune.',
  'preset:secrets',
  'unknown key: "alow"',
  'The key "permissions" is not an object.',
  `key: ${digest('script')}`,
  '/home/me/token/settings.json:12: a comment',
  'Read(//**/.env.[a-df-ru-z0-9_]*)',
  JSON.stringify(gitPawRules(SCRIPTS_LAYOUT)),
])('leaves our own text: %s', (text) => expect(maskSecrets(text)).toBe(text));

test('masks several secrets, and one that two shapes find only once', () => {
  expect(maskSecrets(`A_TOKEN=${token('gh|p_')} B_SECRET=${WORD} x`)).toBe('A_TOKEN=[secret] B_SECRET=[secret] x');
});

// Quadratic work on any of these would outlast the test's timeout.
test.each([
  'token=$',
  'key="',
  'key=\\"\\',
  'a',
  '-',
  'x',
  'eyJ',
  'sk-',
  '://a:',
  'curl -u ',
  'mysql -p$ ',
  '\\',
  ' ',
  'cookie:a;',
])('gets through a megabyte of %j', (piece) =>
  expect(maskSecrets(`token ${piece.repeat(2 ** 20 / piece.length)}`)).toMatch(/^token /),
);
