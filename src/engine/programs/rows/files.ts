import type { Rows } from '../row.ts';

const SEARCH = `+reader +searches -e|--regexp=pattern+given -f|--file=read+given -F|--fixed-strings+fixed
  -i|--ignore-case+caseless -v|--invert-match+inverted -l|--files-with-matches|-c|--count|-q|--quiet+names
  -m|--max-count= -A|--after-context|-B|--before-context|-C|--context=text+inverted pattern read`;

const COPY = '-t|--target-directory=target -S|--suffix= copy';

/** Builtins, and the programs that read, write and remove files. */
export const FILES: Rows = `
:|true|false|pwd|echo|printf|sleep|seq|yes|basename|dirname|realpath|readlink|expr|tr|whoami|id|uname|nproc: +reader
  text
which|whereis|type|ps|pgrep|lsof|uptime|free|df|du|ls|dir|stat|wc|printenv|exit|return|wait|break|continue: +reader text
md5sum|sha1sum|sha256sum|sha512sum|shasum|cksum|cd|pushd|popd|set|shift|test|[: +reader text
# "-v" sets a variable, and an array index in its name is run.
printf|test|[: -v+writer
export|declare|typeset|local|readonly|unset|read|mapfile|readarray|alias|unalias|trap|hash|shopt|let: text
kill|pkill|killall|man|help|info|tldr|ssh-add|ssh-keygen|ssh-copy-id|mktemp: text
date: +reader -s|--set=text+writer -f|--file=read text
file: +reader -C|--compile+writer -f|--files-from=read text
tree: +reader -o=write -L|-I|-P= text

cat: +reader +passes read
tac|rev|nl|od|hexdump|strings|paste|join|comm|column|fold|fmt|expand|cmp|zcat|bzcat|xzcat|base32: +reader read
less|more|most|zless|bat|batcat|view|glow|pygmentize|pr|pv|hd|shuf|sdiff|colordiff|vimdiff|xclip: read
openssl: +words -in=read -out|-keyout=write -key|-inkey|-signkey|-cakey= maybe
head|tail: +reader -n|--lines|-c|--bytes= read
cut: +reader -d|--delimiter|-f|--fields|-c|--characters|-b|--bytes= read
sort: +reader -o|--output=write -k|--key|-t|--field-separator|-S|-T= --compress-program=line read
uniq|xxd: +reader -f|-s|-w|-l|-c|-g= read write
base64: +reader -d|--decode|-D+decodes -w|--wrap= -o|--output=write read
iconv: +reader -f|-t= -o|--output=write read
diff: +reader -r|--recursive+recursive -q|--brief+names -x|--exclude|-I|-U|--label= read
jq: +reader -f|--from-file=read+given --arg|--argjson=pair --indent= --rawfile|--slurpfile=text+given pattern read
yq: +reader -i|--inplace+inplace pattern read
sed: -i|--in-place?text+inplace -e|--expression=pattern+given -f|--file=read+given -l= pattern read
awk|gawk|mawk|nawk: -f|--file=load+given -e|--source=code -F|--field-separator|-v|--assign= -i=text+inplace code read
dos2unix|unix2dos: +inplace -i|--info|-n+idle read
vi|vim|nvim|nano|emacs|ed|ex: +inplace -c|--cmd= read

grep|egrep|fgrep|zgrep: ${SEARCH} +ignored +hidden -r|-R|--recursive|--dereference-recursive+recursive
  -d|--directories=text+recursive -E|--extended-regexp|-P|--perl-regexp+extended -L|--files-without-match+names+inverted --silent+names
  --include=include --exclude|--exclude-dir=exclude
egrep: +extended
fgrep: +fixed
rg|ag|ack: ${SEARCH} +recursive +extended -g|--glob|--iglob=glob -t|--type= -T|--type-not|-r|--replace|-j|-M=
  -d|--max-depth|--sort|--color|--max-columns|-E|--encoding= -S|--smart-case+caseless --hidden|-.+hidden
  --no-ignore|--no-ignore-vcs+ignored -u|--unrestricted+unrestricted --files+names+given --files-without-match+names+inverted
  --passthru+inverted --pre|--hostname-bin=line
ack: +ignored +hidden
find|gfind: +reader text
fd|fdfind: +reader -x|--exec|-X|--exec-batch=command -e|--extension|-t|--type|-E|--exclude|-d|--max-depth= text

tee: +passes write
sponge: write
touch: -d|--date|-t|-r|--reference= write
truncate: -s|--size|-r|--reference= write
mkdir: +creates -m|--mode= write
chmod|chown|chgrp|chattr|setfacl: +permits -R|--recursive+recursive -x|-w|-r|--reference+given pattern write
apply_patch: +patches text
patch: +patches -i|--input=read -o|--output=write -d|--directory=folder -p= -R|--reverse+reverse --dry-run+idle write read
dd|dcfldd: text
gpg|gpg2: --export-secret-keys|--export-secret-subkeys+reveals -o|--output=write
security find-generic-password|find-internet-password: -w|-g+reveals -s|-a|-l= text
security dump-keychain|export: +reveals text
docker-credential-desktop|docker-credential-osxkeychain|docker-credential-pass|docker-credential-secretservice get:
  +reveals text
pass show: +reveals text
secret-tool lookup|search: +reveals text
rm|grm: -r|-R|--recursive+recursive remove
trash-put: +recursive remove
gio trash: +recursive remove
rmdir|unlink: remove
shred|srm: -n|--iterations|-s|--size= -r+recursive remove
cp: -r|-R|--recursive|-a|--archive+recursive -s|--symbolic-link|-l|--link+links ${COPY}
mv: +consumes +recursive ${COPY}
ln|link: +links ${COPY}
install: -m|--mode|-o|--owner|-g|--group= ${COPY}
ditto: +recursive copy
tar|bsdtar|gtar: +recursive -c|--create|-r|--append|-u|--update+packs -x|--extract|--get+unpacks -f|--file=archive
  -C|--directory=target -T|--files-from|-X|--exclude-from=read --exclude=exclude --remove-files+consumes
  --to-command|-I|--use-compress-program=line text
zip: +packs -r|--recurse-paths+recursive -m|--move+consumes -x|--exclude=exclude -P= archive text
unzip: +unpacks -d=target -l|-t|-p+idle archive text
7z|7za a|u: +packs +recursive archive text
gzip|gunzip|bzip2|xz|zstd: +inplace -c|--stdout|-l|--list|-t|--test+idle read

mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs|blkdiscard|pvcreate: -t|-L|-b= write
wipefs: -a|--all+inplace -o|--offset=text+inplace -n|--no-act+idle read
fdisk|sfdisk|gdisk|sgdisk|parted: -l|--list|-p|--print|-d|--dump|-J|--json|--verify+idle write text
# Its commands come in a row, and "print" often ends those that write.
parted: @print+idle @mklabel|mktable|mkpart|rm|resizepart|set|name
diskutil eraseDisk|eraseVolume|zeroDisk|secureErase|partitionDisk|reformat: +remove-wide
diskutil apfs deleteContainer|deleteVolume|eraseVolume: +remove-wide
ddrescue: read write
cryptsetup luksFormat|erase|luksErase: +remove-wide
zfs|zpool destroy: +remove-wide -n+idle
btrfs subvolume,subvol,sub delete,del: +remove-wide
mdadm: --zero-superblock|-C|--create+remove-wide
badblocks: -w+inplace -b|-c|-t= read
hdparm: --security-erase|--security-erase-enhanced=text+remove-wide text
nvme format|sanitize: +remove-wide
lvremove|vgremove|pvremove: +remove-wide -t|--test+idle
`;
