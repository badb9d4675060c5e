#!/usr/bin/env bash
# What people type every day, with an unmodified kubectl against `fauxlet serve`: kubectl.sh FAUXLET
set -euo pipefail

here=$(dirname "$0")
# shellcheck source=tests/interop/served.bash
source "$here/served.bash"
serve "${1:?usage: kubectl.sh FAUXLET}" "$here/kubectl/cluster.yaml"
app=$here/kubectl/app.yaml
patience=--timeout=120s

says 'Server Version: v1\.34' kubectl version
says '^resourceclaims +resource.k8s.io/v1 +true' kubectl api-resources
says 'deviceClassName' kubectl explain resourceclaim.spec.devices.requests.exactly
says '^n1 +Ready ' kubectl get nodes -o wide

says 'deployment.apps/web created' kubectl apply -f "$app"
says 'deployment.apps/web unchanged' kubectl apply -f "$app"
says 'successfully rolled out' kubectl rollout status deployment/web "$patience"
says '^deployment.apps/web +2/2 +2 +2 ' kubectl get all
says 'pod/user condition met' kubectl wait --for=condition=Ready pod/user "$patience"
says '^gpu +allocated,reserved ' kubectl get resourceclaims
says 'Normal +Scheduled' kubectl describe pod user
says 'default +user ' kubectl describe node n1
# It panics on a StatefulSet that lacks its defaults.
kubectl apply -f - <<<'apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec: {replicas: 0, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}}'
says 'Update Strategy: +RollingUpdate' kubectl describe statefulset db
kubectl delete statefulset db
says 'Started +Pod/user' kubectl events --for pod/user

sed 's/web:1/web:2/' "$app" >"$HOME/next.yaml"
refuses '^\+.*image: web:2' kubectl diff -f "$HOME/next.yaml"
says 'deployment.apps/web configured' kubectl apply -f "$HOME/next.yaml"
says 'successfully rolled out' kubectl rollout status deployment/web "$patience"
says 'rolled back' kubectl rollout undo deployment/web
says ' web:1 +app=web$' kubectl get deployment web -o wide
says 'restarted' kubectl rollout restart deployment/web
says 'scaled' kubectl scale deployment/web --replicas=3
says 'condition met' kubectl wait deployment/web '--for=jsonpath={.status.availableReplicas}=3' "$patience"
refuses 'with "kubectl" with subresource "scale"' kubectl apply --server-side -f "$HOME/next.yaml"
says 'web serverside-applied' kubectl apply --server-side --force-conflicts -f "$HOME/next.yaml"
refuses 'unknown field "spec.replicsa"' kubectl apply -f - < <(sed s/replicas:/replicsa:/ "$app")
refuses 'unknown field "dta"' kubectl apply -f - <<<'{"apiVersion": "v1", "kind": "List", "items": [
  {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "dta": {}}]}'

says 'secret/key created' kubectl create secret generic key --from-literal=k=v
says 'secret/key labeled' kubectl label secret key a=b
says '^dg==$' kubectl get secrets -l a=b -o 'jsonpath={.items[0].data.k}'
KUBE_EDITOR='sed -i s/dg==/dw==/' says 'secret/key edited' kubectl edit secret key

says 'widgets.example.com created' kubectl apply -f "$here/charts/web/crds"
says 'widget.example.com/a created' kubectl apply -f - <<<'{"apiVersion": "example.com/v1", "kind": "Widget",
  "metadata": {"name": "a"}, "spec": {}}'
says '^a +3$' kubectl get widgets
says 'size.*<integer>' kubectl explain widget.spec

token=$(kubectl create token default)
says 'system:serviceaccount:default:default' kubectl auth whoami --token="$token"
refuses 'cannot list resource "pods"' kubectl get pods --token="$token"
says 'created' kubectl create rolebinding viewer --clusterrole=view --serviceaccount=default:default
says '^user +1/1 +Running' kubectl get pods --token="$token"
refuses '^no' kubectl auth can-i get secrets --as=system:serviceaccount:default:default

says 'pod/greeter created' kubectl run greeter --image=shell --restart=Never -- -c 'echo one; echo two; exec sleep 600'
says 'condition met' kubectl wait --for=condition=Ready pod/greeter "$patience"
says '^hello from greeter$' kubectl exec -i greeter -- /bin/sh -c "read -r word; echo \$word from \$HOSTNAME" <<<hello
refuses 'exit code 3' kubectl exec greeter -- /bin/sh -c 'exit 3'
says '^[0-9T:.-]+Z two$' kubectl logs greeter --tail=1 --timestamps
kubectl cp "$app" greeter:/tmp/copy
says '^kind: Deployment' kubectl exec greeter -- cat /tmp/copy
says '^one$' kubectl logs greeter --follow --limit-bytes=4

says 'pod "greeter" deleted' kubectl delete pod greeter --now "$patience"
says 'node/n1 drained' kubectl drain n1 --pod-selector=app=web "$patience"
says '^n1 +Ready,SchedulingDisabled' kubectl get node n1
says 'deployment.apps "web" deleted' kubectl delete -f "$app" --cascade=foreground "$patience"
says 'No resources found' kubectl get pods
"$1" run "$here/kubectl/cases"
echo "kubectl: passed"
