// What a name says of a task, a subcommand or an MCP tool.

const among = (text: string): ((name: string) => boolean) => {
  const words = new Set(text.split(/\s+/));
  return (name) => wordsInName(name).some((word) => words.has(word) || words.has(word.replace(/s$/, '')));
};

/** `listOpenIssues`, `list_open_issues` and `list:open-issues` have the same words. */
const wordsInName = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

export const namesShipping = (name: string): boolean =>
  /deploy|publish/i.test(name) || among('release ship push upload promote rollout provision destroy nuke')(name);

export const namesCredential = among(
  `secret token credential cred password passwd pass gopass passage key keychain keyring vault auth login env config configure
  op bw lpass sops gpg age doppler infisical security cookie keyctl`,
);

/** It cannot be taken back, reaches other people, or runs what it is given. */
export const namesRisk = (name: string): boolean =>
  namesShipping(name) ||
  namesCredential(name) ||
  among(
    `delete remove rm drop reset purge prune wipe truncate kill terminate merge revert rollback migrate migration prod
    production staging live send post pay refund transfer install uninstall apply sync write exec execute eval evaluate
    shell bash sh ssh sudo command cmd sql query script unsafe shutdown reboot mount db seed flush upgrade bump notify mail`,
  )(name);

export const namesReading = (name: string): boolean =>
  /^(?:get|list|ls|show|view|status|search|find|info|describe|log|logs|diff|read|resolve|lookup|stats|count|tree|version|help)$/.test(
    wordsInName(name)[0] ?? '',
  );

/** A task that nearly every project has, with its variants: `test`, `test:unit`, `check-types`. */
export const isEverydayTask = (name: string): boolean =>
  /^(?:tests?|lint|check|typecheck|type|types|tsc|build|compile|fmt|format|fix|clippy|vet|mypy|ruff|verify|validate|coverage|cov|ci|e2e|unit|precommit|assemble)$/.test(
    // Gradle names a module's task as `:app:test`.
    wordsInName(name.replace(/^:.*:|^:/, ''))[0] ?? '',
  );

/** It can stand in a rule as it is: no wildcard, space, quote or other shell syntax. */
export const isPlainWord = (word: string): boolean => /^[\w@+=:,./-]{0,119}[\w./-]$/.test(word);

export const isTaskName = (name: string): boolean => /^[a-z][\w:.-]*$/i.test(name) && isPlainWord(name);

/** Programs that act on other machines, hold logins, start others or are agents, whatever their subcommand. */
export const isRemoteProgram = (program: string): boolean =>
  /^(?:aws|gcloud|gsutil|az|kubectl|oc|helm|helmfile|terraform|tofu|terragrunt|pulumi|cdk|sam|sst|sls|serverless|ansible.*|fly|flyctl|heroku|vercel|vc|netlify|ntl|wrangler|firebase|supabase|railway|surge|gh-pages|gh|glab|rclone|kamal|cap|fastlane|eas|stripe|twine|changeset|psql|mysql|mongosh|redis-cli|claude|codex|gemini|copilot|opencode|qwen|git-setup-cli|git-paw|consul|nomad|doctl|hcloud|argocd|flux|k9s|dbt|hg|svn|apt|sendmail|open|xdg-open|dig|nslookup|host|ping|gdb|lldb|crontab|systemctl|launchctl)$/.test(
    program,
  );
