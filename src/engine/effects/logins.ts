import { type Argument, literal } from '../programs/argument.ts';
import type { Invocation } from './state.ts';

const LOGINS = new Map(
  Object.entries({
    git: '~/.git-credentials',
    gh: '~/.config/gh/hosts.yml',
    glab: '~/.config/glab-cli/config.yml',
    kubectl: '~/.kube/config',
    docker: '~/.docker/config.json',
    oc: '~/.kube/config',
    aws: '~/.aws/credentials',
    gcloud: '~/.config/gcloud/credentials.db',
    az: '~/.azure/msal_token_cache.json',
    heroku: '~/.netrc',
    fly: '~/.fly/config.yml',
    flyctl: '~/.fly/config.yml',
    hf: '~/.cache/huggingface/token',
    vault: '~/.vault-token',
    rclone: '~/.config/rclone/rclone.conf',
    gpg: '~/.gnupg/private-keys-v1.d',
    gpg2: '~/.gnupg/private-keys-v1.d',
    security: '~/Library/Keychains/login.keychain-db',
    'secret-tool': '~/.local/share/keyrings/login.keyring',
    pass: '~/.password-store/entry.gpg',
    dotenv: '.env',
    'dotenv-cli': '.env',
    dotenvx: '.env',
  }),
);

/** Where a program keeps what a command marked `reveals` prints. `gh auth token` is as good as reading that file. */
export function loginOf({ usage, scope }: Invocation): Argument | undefined {
  const path = LOGINS.get(usage.command[0]?.replace(/-credential-.*/, '') ?? '');
  return path ? literal(path.replace('~', () => scope.trace.surroundings.home)) : undefined;
}
