import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { holdsCertainSecret, holdsSecret, maskArguments, maskSecrets, maskSecretsOf } from '../../src/text/secrets.ts';
import { makeRepo } from '../support/repo.ts';

const lines = (text) => text.trim().split(/\r?\n/);
// Made up, and put together here so that no scanner takes this file for a leak.
const RANDOM = 'q7Lm2Zx9Rt4Vb8Nc3Kd6'.repeat(2);
const WORD = ['hun', 'ter2'].join('');

test.each([
  ...lines(readFileSync('fixtures/not-secrets.txt', 'utf8')),
  ...lines(`
pytest tests/mongo -p no:cacheprovider
cargo test -p mongo -p storage2
tar cf a.tar mysql -pv
docker run --rm -it mongo -p 27017:27017
docker compose -f docker/mysql -pdev up
rsync -a redis-cli -a backup
make zip -P release
git log --author curl -u a:b
python gen.py --start-token BOS --special-token sep
cast call --token 0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48
node swap.js --token ERC20 --quote-token wrapped-eth
opt --pass loop-unroll a.ll
RENDER_PASS=shadow ./game
TLS_SECRET=ingress-tls-v2 make deploy
helm install x --set ingress.tls.secret=site-cert
echo "API_KEY: missing"
echo "Secret: created"
echo "password: too short"
echo "PASS: 12/12"
echo "GITHUB_TOKEN=set"
python -c "password=getpass.getpass()"
python -c "api_key=os.environ['K']"
python -c "connect(password=args.password)"
ack "password=admin" lib
git switch -c feat/password=reset
git checkout sk-2024-AddUserAuthenticationFlow
git checkout sk-proj-migrate-the-billing-page
ls sk_test_helpers_and_fixtures_dir
curl -H "Cookie: lang=en; theme=light" localhost
mysqldump -u root --password shop
pg_restore -h db --password dump
ALLOW_EMPTY_PASSWORD=sometimes make
ssh-add --private-key id_rsa
gpg --send-key 3AA5C34371567BD2A1B2C3D4
aws s3api get-object --object-key a1b2c3d4e5f6a7b8c9d0
python scripts/publish_session.py 3f2b8c1a-7d4e-4b6a-9c5d-1e2f3a4b5c6d
echo done | sudo tee log`).map((command) => `Bash(${command})`),
])('%s holds no secret', (rule) => expect([holdsSecret(rule), holdsCertainSecret(rule)]).toEqual([false, false]));

test.each(
  lines(`
mysql -uroot -proot shop
sudo -u db /usr/bin/mysql -proot
cd db && LANG=C mysqldump -proot shop
docker exec -it db mysql -uroot -proot
docker compose exec -T db mysql -proot
kubectl exec db -- mongosh -u me -p ${WORD}
ssh host "redis-cli -a ${WORD} ping"
docker run curlimages/curl -u me:${WORD} a.test
zip -P letmein a.zip a
openssl enc -aes-256-cbc -k letmein
DB_PASS=letmein make
JWT_SECRET=supersecret npm start
GITHUB_TOKEN=abcdefgh make
PASS=${WORD} make
SECRET=s3cr3t! make
tool --pass ${WORD}
tool --token qLmZxRtVbNcKdW
tool --secret ${RANDOM}
echo "password: ${WORD}" > c.yml
echo letmein | sudo -S ls
printf '%s\\n' "two words" | docker login -u "$U" --password-stdin
echo 'a;b&c1' | helm registry login r.test --password-stdin
docker login --password-stdin <<< ${WORD}
curl --cookie sid=${WORD} a.test
msbuild /p:Password=letmein
cast send --private-key 0x${'ab12'.repeat(16)}`),
)('%s holds a secret, though not for certain', (command) =>
  expect([holdsSecret(`Bash(${command})`), holdsCertainSecret(command)]).toEqual([true, false]),
);

test.each([`ghp${'_'}${RANDOM}`, `sk${'-'}${RANDOM}`, `-----BEGIN PRIVATE ${'KEY'}-----\n${RANDOM}`])(
  'is certain of %j',
  (secret) => expect(holdsCertainSecret(`Bash(echo "${secret}")`)).toBe(true),
);

test('masks what is only perhaps a secret', () => expect(maskSecrets('x --token letmein')).toBe('x --token [secret]'));

test.each([
  [
    ['--api-key', WORD, '-v'],
    ['--api-key', '[secret]', '-v'],
  ],
  [
    ['--password', 'a b;c', 'x'],
    ['--password', '[secret]', 'x'],
  ],
  [['--password=a b;c'], ['--password=[secret]']],
  [
    ['-p', `use TOKEN=${WORD} here`],
    ['-p', 'use TOKEN=[secret] here'],
  ],
  [
    ['--model', 'big', ''],
    ['--model', 'big', ''],
  ],
])('masks the arguments %j', (args, masked) => expect(maskArguments(args)).toEqual(masked));

test("masks a line's secret in a fragment, and leaves the verdict", () =>
  expect(
    maskSecretsOf('echo allow | docker login --password-stdin', { verdict: 'allow', parts: ['echo allow'] }),
  ).toEqual({
    verdict: 'allow',
    parts: ['echo [secret]'],
  }));

test.each([
  [['explain', `echo ${WORD} | docker login --password-stdin`]],
  [['explain', '--json', `echo ${WORD} | docker login --password-stdin`]],
  [['run', 'claude', '--print', '--', '--api-key', WORD]],
  [['run', 'claude', '--json', '--', '--api-key', WORD]],
])('%j shows no secret', (args) => {
  const { text } = makeRepo().run(args);
  expect([text.includes('[secret]'), text.includes(WORD)]).toEqual([true, false]);
});

test.each([`tool\\s+--password\\s+${WORD}`, `mysql\\s+-p${WORD}\\s+\\w+`, `sshpass[ \\t]+-p\\s*${WORD}.*`])(
  'the Warp regex %s is refused',
  (regex) => {
    const repo = makeRepo({ 'warp.toml': `command_allowlist = ['${regex}']\n` });
    const { status, text } = repo.run('claude --policy warp.toml --yes');
    expect([status, text.includes('looks like a secret'), text.includes(WORD)]).toEqual([1, true, false]);
  },
);
