import type { Rows } from '../row.ts';

const COMMON = '-whatif+idle -erroraction|-ea|-encoding|-filter|-include|-exclude=';
const path = (role: string): string => `-path|-literalpath|-filepath=${role}`;

/** Cmdlets, each with its aliases. In PowerShell `rm` is `Remove-Item`. */
export const CMDLET_ALIASES: Record<string, string> = {
  'remove-item': 'rm ri del erase rd rmdir',
  'get-content': 'cat gc type',
  'copy-item': 'cp copy cpi',
  'move-item': 'mv move mi ren rni',
  'get-childitem': 'ls dir gci',
  'new-item': 'ni',
  'format-volume': 'format',
  'add-content': 'ac',
  'select-string': 'sls',
  'invoke-expression': 'iex',
  'invoke-webrequest': 'iwr',
  'invoke-restmethod': 'irm',
  'start-process': 'start saps',
  cd: 'set-location sl chdir',
  pushd: 'push-location',
  popd: 'pop-location',
  echo: 'write-output write',
};

export const POWERSHELL: Rows = `
get-content|import-csv|format-hex: +reader ${path('read')} -totalcount|-head|-tail= ${COMMON} read
select-string: +reader -pattern=pattern+given ${path('read')} -context= ${COMMON} pattern read
get-childitem|get-item|join-path|test-path|get-location|resolve-path|write-host|select-object|out-string|out-null:
  +reader text
set-content|add-content|clear-content|out-file|new-item|tee-object: ${path('write')} -value|-itemtype|-name= ${COMMON}
  write text
remove-item: -recurse|-rf|-fr+recursive -force ${path('remove')} ${COMMON} remove
copy-item|move-item|rename-item: -recurse+recursive -force ${path('copy')} -destination|-newname=copy ${COMMON} copy
move-item|rename-item: +consumes +recursive
invoke-webrequest|invoke-restmethod|iwr|irm: +network -uri=url -outfile=write -infile=read -method=method
  -headers|-body|-contenttype|-timeoutsec= url
invoke-expression: +powershell -command=lines lines
start-process: +open -filepath|-argumentlist|-args=split -verb|-workingdirectory|-windowstyle= -credential=text+sudo
  split
format-volume|format.com|clear-disk|remove-partition: +remove-wide ${COMMON} text
remove-az|remove-aws: +destroy ${COMMON} text
invoke-sqlcmd: -query=sql -inputfile=read -serverinstance|-database= sql
publish-module|publish-script|publish-psresource: +publish ${COMMON} text
`;
