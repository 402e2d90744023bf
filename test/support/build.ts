import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const under = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((path) => join(folder, path))];

export default function build() {
  const inputs = [...under('src'), ...under('scripts'), 'package-lock.json'];
  if (Math.max(...inputs.map(changedAt)) < changedAt('dist/THIRD-PARTY-LICENSES')) return;
  execSync('npm run --silent build', { stdio: 'inherit' });
}
