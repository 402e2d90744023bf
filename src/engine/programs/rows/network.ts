import type { Rows } from '../row.ts';

const SSH = '-i|-o|-F|-J|-l|-c|-S=';

export const NETWORK: Rows = `
curl: +network -o|--output|-D|--dump-header|-c|--cookie-jar|--trace|--trace-ascii|--stderr=write -O|--remote-name+saves
  -d|--data|--data-binary|--data-ascii|--data-urlencode|--json|-F|--form|-H|--header=data
  -w|--write-out|--url-query|--variable=data -T|--upload-file|-K|--config=read -X|--request=method --url|-x|--proxy=url
  --data-raw|--form-string|-u|--user|-A|--user-agent|-e|--referer|-b|--cookie|-m|--max-time=
  --connect-timeout|--retry|--retry-delay|--retry-max-time|--proto|--cacert|-E|--cert|--key|-r|--range|--resolve=
  -C|--continue-at|--max-redirs|--limit-rate|--output-dir|--unix-socket|--oauth2-bearer|--noproxy|--netrc-file=
  -V|--version|-h+idle url
wget: +network +saves -O|--output-document|-o|--output-file|-a=write -i|--input-file|--post-file|--body-file=read
  -P|--directory-prefix=folder --method=method --header|--post-data|--body-data|-U|--user-agent|-T|--timeout=
  -t|--tries|--referer|--user|--password|-e|-w|-l|-A|-R= -V|--version|-h+idle url
http|https|xh|xhs|curlie: +network -o|--output=write -a|--auth|--session|--timeout= --version+idle url
aria2c|axel|fetch|lynx|w3m|links|lwp-request: +network -o|--out=write -d|--dir=folder --version+idle url
nc|ncat|netcat|telnet|ftp: +network -p|-w|-s= -e|-c|--exec|--sh-exec=line url text
socat: +network text
ssh|mosh|autossh: +network +elsewhere ${SSH} -p|-L|-R|-D|-W|-b|-E|-e|-m|-O|-w= -V|-G+idle url lines
gcloud compute ssh: +network +elsewhere --command=line text lines
ansible: +network +elsewhere -a|--args=line -b|--become+sudo -C|--check+idle -m|-i|-l|-u|-e|-f= text
ansible-playbook: -b|--become+sudo -C|--check|--syntax-check+idle --private-key|--key-file|--vault-password-file=
sftp: +network ${SSH} -P= -b=read url
scp: +network ${SSH} -P= -r+recursive copy
rsync: +network -r|--recursive|-a|--archive+recursive -n|--dry-run|--version+idle -e|--rsh=line
  --delete|--del|--delete-before|--delete-during|--delete-after|--delete-excluded+mirrors --remove-source-files+consumes
  --exclude=exclude --include|-f|--filter|--exclude-from|--include-from|--files-from|--chmod|--port|--bwlimit= copy
`;
