import type { Rule } from '../../model/rule.ts';
import type { Table } from './table.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

const anywhere = (names: string, reason: string, more: Partial<Rule> = {}): Rule[] =>
  words(names).map((name) => ({
    effect: 'deny',
    tool: 'read',
    anchor: 'disk',
    pattern: `**/${name}`,
    reason,
    ...more,
  }));

const atHome = (paths: string, reason: string, more: Partial<Rule> = {}): Rule[] =>
  words(paths).map((pattern) => ({ effect: 'deny', tool: 'read', anchor: 'home', pattern, reason, ...more }));

const BLANKS = ['example', 'sample', 'template'];
const ENV_REASON = 'environment files, but not an example, a sample or a template';

/**
 * The same for the CLIs' own rules: all that ends in neither `mple` nor `late`. A `!` rule would be shorter, but cancels
 * the user's own rules. No set has over 25 members, as OpenCode must spell each one out.
 */
const ENV_SPELLINGS = `.env.*[a-df-z] .env.*[0-9_~] .env.*[a-km-su-z]e .env.*[0-9]e .env.*[b-z]te .env.*[a-km-z]ate
  .env.*[a-oq-z]le .env.*[a-ln-z]ple prod.env production.env staging.env secrets.env local.env`;

const SSH_REASON = 'your own keys, but not a public one';

/** Likewise, all that does not end in `pub`. */
const SSH_SPELLINGS = '.ssh/*[ac-z] .ssh/*[AC-Z] .ssh/*[0-9_~] .ssh/*[a-tv-z]b .ssh/*[0-9_]b .ssh/*[a-oq-z]ub';

export const SECRETS: Table = {
  summary: 'deny reading .env files, private keys and the credentials of common tools',
  note: 'A read rule does not stop a program that opens the file itself. Only a sandbox does.',
  rules: () => [
    ...anywhere('.env', ENV_REASON),
    ...anywhere('.env.*', ENV_REASON, { unless: BLANKS.flatMap((name) => [`**/.env.${name}`, `**/.env.*.${name}`]) }),
    ...anywhere('*.env', ENV_REASON, { unless: [...BLANKS.map((name) => `**/*${name}.env`), '**/go.env'] }),
    ...anywhere('.dev.vars', "Wrangler's environment file"),
    ...anywhere(ENV_SPELLINGS, ENV_REASON, { standsIn: true }),
    ...anywhere('*.pem *.key *.p12 *.pfx *.ppk *.p8 *.jks *.keystore *.keychain *.keychain-db *.kdbx', 'private keys'),
    ...anywhere('*_rsa *_dsa *_ecdsa *_ed25519 id_*_sk ssh_host_*_key', 'private keys'),
    ...anywhere('.git-credentials .netrc _netrc .pgpass pgpass.conf .pypirc .dockercfg', 'saved passwords'),
    // Also in another user's home folder, or in a copy of one.
    ...anywhere('.aws/credentials .docker/config.json', 'saved passwords'),
    ...atHome('.ssh/**', SSH_REASON, { unless: ['.ssh/**/*.pub'] }),
    ...atHome(SSH_SPELLINGS, SSH_REASON, { standsIn: true }),
    ...atHome(
      '.gnupg/** Library/Keychains/** .local/share/keyrings/** .password-store/** .config/sops/age/**',
      'your own keys',
    ),
    ...atHome(
      `.config/git/credentials .config/gh/hosts.yml .config/glab-cli/** .npmrc .yarnrc.yml .config/pip/pip.conf
      .pip/pip.conf .cargo/credentials* .gem/credentials .local/share/gem/credentials .my.cnf
      .m2/settings.xml .gradle/gradle.properties .config/containers/auth.json .config/pypoetry/auth.toml
      .config/hub .bundle/config .composer/auth.json .config/composer/auth.json .nuget/NuGet/NuGet.Config
      .cache/huggingface/token AppData/Roaming/GitHub*/hosts.yml AppData/Roaming/pip/pip.ini
      .mylogin.cnf .pg_service.conf .dbt/profiles.yml .sbt/.credentials .hex/hex.config .sentryclirc .kaggle/kaggle.json
      .config/helm/registry/config.json .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json
      .qwen/oauth_creds.json .local/share/opencode/auth.json`,
      'logins of your tools',
    ),
    ...atHome(
      `.aws/** .azure/** .config/gcloud/** AppData/Roaming/gcloud/** .oci/** .kube/config* .terraform.d/credentials*
      .terraformrc .pulumi/credentials.json .vault-token .s3cfg .boto .config/doctl/** .config/rclone/** .fly/config.yml
      .databrickscfg .snowsql/config .talos/config .config/hcloud/cli.toml .config/.wrangler/config/**
      .config/netlify/config.json .config/configstore/firebase-tools.json .local/share/com.vercel.cli/auth.json`,
      'logins to clouds and clusters',
    ),
    {
      effect: 'deny',
      tool: 'edit',
      anchor: 'disk',
      pattern: '**/.env',
      reason: 'a copy could overwrite it',
      sparesScratch: true,
    },
  ],
};
