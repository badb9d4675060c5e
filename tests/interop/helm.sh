#!/usr/bin/env bash
# A release's life, with an unmodified helm against `fauxlet serve`: helm.sh FAUXLET
set -euo pipefail

here=$(dirname "$0")
# shellcheck source=tests/interop/served.bash
source "$here/served.bash"
serve "${1:?usage: helm.sh FAUXLET}"
chart=$here/charts/web
waiting=(--namespace shop --wait --timeout 120s)

web() { kubectl --namespace shop get deployment web -o 'jsonpath={.status.readyReplicas} of {..image}'; }

says 'STATUS: deployed' helm install web "$chart" --create-namespace "${waiting[@]}"
says '^1 of web:1$' web
says '^web +3$' kubectl --namespace shop get widgets
says '^v1\.34\.[0-9]+ default$' kubectl --namespace shop get configmap web -o 'jsonpath={.data.seen}'
says 'Phase: +Succeeded' helm test web --namespace shop --timeout 120s

says 'REVISION: 2' helm upgrade web "$chart" --set replicas=2,tag=2 "${waiting[@]}"
says '^2 of web:2$' web
refuses 'spec.replicas: Invalid value: -1' helm upgrade web "$chart" --set replicas=-1 "${waiting[@]}"
says 'Rollback was a success' helm rollback web 1 "${waiting[@]}"
says '^1 of web:1$' web
says '^web\s+shop\s+4\s.*deployed' helm list --all-namespaces

says 'uninstalled' helm uninstall web "${waiting[@]}"
says 'No resources found' kubectl --namespace shop get deployments,daemonsets,services,widgets,secrets
says '2 passed' "$1" run "$here"/charts/{cards,tried-again}.yaml
echo "helm: passed"
