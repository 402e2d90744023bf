import type { Rows } from '../row.ts';

const DESTROY = '+destroy -h+help text';

/** Clusters, stacks, clouds and databases. */
export const CLOUD: Rows = `
kubectl|oc|k|kubecolor:
  -n|--namespace|--context|--cluster|--kubeconfig|--user|-s|--server|--token|--as|-l|--selector|-o|--output=
  -f|--filename=read --from-file|--from-env-file=data --dry-run?text+idle text
kubectl|oc|k|kubecolor delete: ${DESTROY}
kubectl|oc replace: --force+destroy text
kubectl|oc apply: --prune+destroy text
kubectl|oc get|describe|logs|top|explain|version|api-resources: +reader -f text
kubectl|oc config view: --raw|--flatten+reveals text
kubectl|oc config|auth|create|rollout|label|annotate: text
oc delete-project: ${DESTROY}
helm: -n|--namespace|--kube-context|--kubeconfig= --dry-run?text+idle
helm uninstall,delete,del,un: ${DESTROY}
helm list,ls|status|history|show|search: +reader text
helmfile destroy|delete: ${DESTROY}
kind|minikube|eksctl|skaffold|colima|kapp|tk|clusterctl|rosa|vcluster|ddev|ctlptl|argo delete: ${DESTROY}
kops delete: -y|--yes+destroy text
devspace purge: ${DESTROY}
k3d cluster delete: ${DESTROY}
kubeadm|talosctl|k0s|k0sctl reset: ${DESTROY}
argocd app|appset|proj delete: ${DESTROY}
argocd app sync: --prune+destroy --dry-run+idle text
k3s-uninstall.sh|rke2-uninstall.sh: ${DESTROY}
docker-machine rm: ${DESTROY}
flux uninstall|delete: ${DESTROY} --dry-run+idle
docker stack|service rm,remove,down: ${DESTROY}
docker|podman volume rm,remove|prune: ${DESTROY}
docker|podman system prune: --volumes+destroy text
docker|podman compose down: -v|--volumes+destroy --dry-run+idle text
docker-compose|podman-compose down: -v|--volumes+destroy --dry-run+idle text
podman system reset: ${DESTROY}
istioctl|cilium uninstall: ${DESTROY} --dry-run+idle
nomad job stop: +words -purge+destroy text
nomad volume|namespace delete: ${DESTROY}
consul kv delete: +words -recurse+destroy text
etcdctl del: --prefix|--from-key+destroy text
vault secrets disable: ${DESTROY}
vault kv destroy: ${DESTROY}
vault kv metadata delete: ${DESTROY}
vault print token: +reveals text
vboxmanage unregistervm: --delete|--delete-all+destroy text
virsh: -c|--connect= @undefine|vol-delete|pool-delete+destroy text
multipass|limactl|lxc|incus delete: ${DESTROY}

terraform|tofu|terragrunt: +words -chdir=folder -h+help -var|-var-file|-target= text
terraform|tofu|terragrunt|tf|tflocal destroy|destroy-all: ${DESTROY}
terraform|tofu|terragrunt apply: -destroy+destroy @*destroy*+destroy text
terraform|tofu workspace delete: ${DESTROY}
terraform|tofu show|output|validate|version: +reader text
terragrunt run-all|run: -all again
terragrunt stack run: again
pulumi: -C|--cwd=folder -s|--stack= --preview-only+idle
pulumi destroy,down,dn: ${DESTROY}
pulumi stack rm: ${DESTROY}
cdk|aws-cdk|cdktf|cdklocal|openshift-install|vagrant|kitchen|lando|qm|pct destroy: ${DESTROY}
serverless|sls|sst|kamal|rke remove: ${DESTROY}
kamal app|accessory remove: ${DESTROY}
sam|amplify|sceptre|chalice delete: ${DESTROY}
zappa undeploy: ${DESTROY}
azd|railway|terraspace|ecs-cli down: ${DESTROY}
juju destroy-model|destroy-controller|kill-controller: ${DESTROY}
tilt down: ${DESTROY}
copilot app|env|svc|job delete: ${DESTROY}
eb terminate: ${DESTROY}

aws|awslocal: --profile|--region|--output|--endpoint-url|--query|--color=
  --debug|--no-cli-pager|--no-paginate|--no-verify-ssl --dry-run|--dryrun|--generate-cli-skeleton+idle
  --sql|--query-string|--statement=sql @invoke @help|tail|delete-message*|delete-tags|delete-item|delete-object+idle
  @delete-change-set+idle
  @delete-*|terminate-*|batch-delete-*|deregister-image|schedule-key-deletion|purge-queue|close-account+destroy maybe
aws|awslocal s3: maybe
aws codeartifact publish-package-version: +publish @help+idle
aws codecommit merge-pull-request-by-fast-forward|merge-pull-request-by-squash|merge-pull-request-by-three-way: +merge
  @help+idle
aws configure export-credentials: +reveals text
aws configure get: @*secret*|*token+reveals text
aws|awslocal s3 rb: +destroy @help+idle text
aws|awslocal s3 rm: --recursive+destroy text
aws|awslocal s3 sync: --delete+destroy
aws-nuke: --no-dry-run+destroy
cloud-nuke aws|gcp: ${DESTROY} --dry-run+idle
gcloud: --project|--account|--configuration|--format|--zone|--region= -q|--quiet -h+help
  --sql=sql @create|deploy @delete|destroy|bulk-delete+destroy @help|config|components|read|list|describe+idle @print-*-token+reveals
gcloud builds submit: -t|--tag=text+publish
gcloud storage rm: -r|-R|--recursive+destroy text
gsutil: -m|-q -o|-h|-u=
gcloud storage rsync: --delete-unmatched-destination-objects+destroy --dry-run+idle
gsutil rsync: -d+destroy -n+idle
gsutil rb: ${DESTROY}
gsutil rm: -r|-R+destroy text
bq rm: ${DESTROY}
cbt deletetable|deleteinstance|deleteallrows: ${DESTROY}
rclone purge|delete|sync: ${DESTROY} -n|--dry-run+idle
rclone config show|dump: +reveals text
azcopy remove,rm: --recursive+destroy --dry-run+idle text
s3cmd|mc|s5cmd rb: ${DESTROY}
s3cmd|mc rm,del: -r|--recursive+destroy --dry-run+idle text
az: --subscription|-o|--output|--query= --debug|--verbose|--only-show-errors -h+help @delete|purge|delete-batch+destroy
  @config|extension|find+idle @get-access-token+reveals
az cache: text
az cdn|afd endpoint purge: text
az storage blob|file delete: text
az artifacts universal publish: +publish text
az storage remove: -r|--recursive+destroy text
az acr build: +publish --no-push+idle text
doctl|hcloud|linode-cli|scw|oci|ibmcloud|openstack|civo|vultr-cli|neon|neonctl|pscale|turso|atlas|railway|supabase|wrangler:
  -h+help --dry-run+idle @new|create @delete|destroy|terminate|rm|del+destroy @help|secret|secrets|context|key+idle
databricks|confluent|rpk|nats|rabbitmqadmin|fastly|algolia|modal|b2|kn|velero|tkn|upctl|exo|yc|render|koyeb:
  -v|--verbose|--debug -h+help
  --dry-run+idle @delete|destroy|purge|delete-bucket+destroy
  @help|context|config|profile|get|describe|info|list|consume|run+idle
cf delete|delete-space|delete-org|delete-service: ${DESTROY}
fly|flyctl|hf auth token: +reveals text
fly|flyctl: -a|--app= -h+help @destroy|delete+destroy @help+idle
heroku|dokku: -a|--app= -h+help @destroy|*:destroy|apps:delete|pg:reset+destroy @help+idle
heroku auth:token: +reveals text
netlify|netlify-cli|ntl sites:delete: ${DESTROY}
vercel remove,rm: ${DESTROY}
vercel project,projects|domains remove,rm: ${DESTROY}
firebase|firebase-tools: -P|--project= @*:delete|database:remove|hosting:disable+destroy @help+idle

restic|borg: -r|--repo|-p|--password-file= -v|--verbose|-q|--quiet -n|--dry-run+idle @forget|delete|repo-delete+destroy
  @help|create|backup+idle
kopia snapshot delete: --delete+destroy text
pgbackrest: @stanza-delete+destroy @help+idle

dropdb|dropuser: +destroy -V|--version+idle text
pg_dropcluster: ${DESTROY}
psql|pgcli: -c|--command=sql -f|--file=read -o|--output=write -h|--host|-p|--port|-U|--username|-d|--dbname|-v= text
mysql|mariadb|mysqlsh|mycli: -e|--execute=sql -h|--host|-P|--port|-u|--user|-D|--database|-S= -p?text text
mysqladmin|mariadb-admin: -h|--host|-P|-u|--user= -p?text -f|--force @drop+destroy text
sqlite|duckdb: +words -cmd|-c=sql -init=read maybe sql
litecli: -e|--execute=sql
sqlite-utils drop-table: ${DESTROY}
mongo|mongosh: --eval=sql
sqlcmd|cqlsh|clickhouse|clickhouse-client|cockroach|snowsql|snow|usql|trino|beeline|hive|spark-sql|cypher-shell:
  -Q|-q|--query|-e|--execute|-c=sql text
sqlplus|sql: text sql
turso db shell: text sql
heroku pg:psql: -c|--command=sql
prisma db execute: --file=read sql
wp|supabase db query: sql
fly|flyctl postgres,pg connect: -c|--command=sql text
manage.py|django-admin shell|dbshell: -c|--command=sql sql
rails runner,r|dbconsole,db: sql
bq query: sql
wrangler d1 execute: --command=sql text
redis-cli|valkey-cli|keydb-cli: -h|-p|-a|-n|-u|-s|--user|--pass= sql
influx: -h+help @delete+destroy text
kafka-topics|kafka-topics.sh: --delete+destroy text
rabbitmqctl reset|force_reset|delete_vhost|delete_queue|purge_queue: ${DESTROY}
celery purge: ${DESTROY}
pg_restore: -c|--clean+destroy -l|--list+idle -f|--file=text+idle -d|--dbname|-h|-p|-U= read
mongorestore: --drop+destroy --dryRun+idle
flyway|liquibase: @clean|drop-all|dropAll+destroy text
sequelize|sequelize-cli db:drop|db:migrate:undo:all: ${DESTROY}
typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm: -d|--dataSource= -h+help @schema:drop+destroy text
diesel|sqlx database,db drop|reset: ${DESTROY}
dbmate drop: ${DESTROY}
alembic downgrade: @base+destroy --sql+idle text
flask db downgrade: @base+destroy --sql+idle text
manage.py|django-admin migrate: @zero+destroy --plan|--fake+idle text
mikro-orm schema:drop|schema:fresh: -r|--run+destroy text
drizzle-kit push: --force+destroy text
goose|migrate: @reset|drop+destroy @create+idle text
migrate: +words -all+destroy
sea-orm-cli migrate fresh|refresh|reset: ${DESTROY}
airflow db reset: ${DESTROY}
knex migrate:rollback: --all+destroy text
atlas schema clean: ${DESTROY} --dry-run+idle
drush sql-drop|sql:drop: ${DESTROY}
wp db drop|reset|clean: ${DESTROY}
console doctrine:database:drop,d:d:d|doctrine:schema:drop,d:s:d: -f|--force+destroy text
wp site empty: ${DESTROY}
prisma migrate reset: ${DESTROY}
prisma db push: --force-reset|--accept-data-loss+destroy text
supabase stop: --no-backup+destroy text
supabase db reset: --linked+destroy --db-url=text+destroy text
rails|rake: @db:drop|db:drop:*|db:reset|db:purge|db:migrate:reset|db:truncate_all|db:seed:replant+destroy text
mix ecto.drop|ecto.reset: ${DESTROY}
mix do: @ecto.drop*|ecto.reset*+destroy text
mix ecto.rollback: --all+destroy text
dotnet ef database drop: ${DESTROY} --dry-run+idle
dotnet ef database update: @0+destroy text
dotnet-ef database drop: ${DESTROY} --dry-run+idle
artisan|payload db:wipe|migrate:fresh|migrate:reset|migrate:refresh: ${DESTROY}
ace db:wipe|db:truncate|migration:fresh|migration:reset|migration:refresh: ${DESTROY}
manage.py|django-admin flush|reset_db: ${DESTROY}
`;
