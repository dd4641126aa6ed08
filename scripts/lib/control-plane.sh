# shellcheck shell=bash
# A throwaway etcd and kube-apiserver on loopback, with the flags of tests/e2e/support/plane.rs. Source this file.
#
#   start_control_plane [API SERVER FLAG...]   exports KUBECONFIG and API_SERVER_PID, puts the tools on PATH, and sets PLANE_DIR
#   in_background LOG COMMAND...               runs a command until the script exits; its id is in $!
#   wait_until SECONDS COMMAND...              repeats a command until it succeeds
#   free_port                                  prints an unused port
#
# Everything started is stopped, and PLANE_DIR removed, by an EXIT trap.

background_ids=()

in_background() {
  local log=$1
  shift
  "$@" >"$log" 2>&1 &
  background_ids+=("$!")
}

wait_until() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      echo "gave up waiting for: $*" >&2
      return 1
    fi
    sleep 0.1
  done
}

# Below the ephemeral range, so that no outgoing connection takes the port before its server does.
free_port() {
  local port
  while port=$((10300 + $(od -An -N2 -tu2 /dev/urandom) % 9000)) && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  echo "$port"
}

stop_background() {
  local id
  for id in $(jobs -p); do
    [[ " ${background_ids[*]} " == *" $id "* ]] || continue
    { kill -KILL "$id" && wait "$id"; } 2>/dev/null || true
  done
}

stop_control_plane() {
  stop_background
  rm -rf "$PLANE_DIR"
}

start_control_plane() {
  local tools etcd_url port token
  tools=$("$(dirname "${BASH_SOURCE[0]}")/../tools" etcd kube-apiserver kubectl) || return
  PLANE_DIR=$(mktemp -d)
  trap stop_control_plane EXIT
  export PATH=$tools:$PATH KUBECONFIG=$PLANE_DIR/kubeconfig KUBECACHEDIR=$PLANE_DIR/kube-cache

  etcd_url=http://127.0.0.1:$(free_port)
  while port=$(free_port) && [[ $etcd_url == *:$port ]]; do :; done
  token=$(openssl rand -hex 16)
  openssl genrsa -out "$PLANE_DIR/sa.key" 2048 2>/dev/null
  echo "$token,admin,admin,system:masters" >"$PLANE_DIR/tokens.csv"
  cat >"$KUBECONFIG" <<YAML
apiVersion: v1
kind: Config
current-context: local
clusters: [{name: local, cluster: {server: "https://127.0.0.1:$port", certificate-authority: "$PLANE_DIR/certs/apiserver.crt"}}]
users: [{name: admin, user: {token: "$token"}}]
contexts: [{name: local, context: {cluster: local, user: admin}}]
YAML
  chmod 600 "$KUBECONFIG"

  in_background "$PLANE_DIR/etcd.log" etcd --data-dir "$PLANE_DIR/etcd" --unsafe-no-fsync \
    --listen-client-urls "$etcd_url" --advertise-client-urls "$etcd_url" --listen-peer-urls http://127.0.0.1:0
  in_background "$PLANE_DIR/kube-apiserver.log" kube-apiserver --etcd-servers "$etcd_url" --secure-port "$port" \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
    --cert-dir "$PLANE_DIR/certs" --token-auth-file "$PLANE_DIR/tokens.csv" --authorization-mode RBAC \
    --service-account-key-file "$PLANE_DIR/sa.key" --service-account-signing-key-file "$PLANE_DIR/sa.key" \
    --service-account-issuer https://kubernetes.default.svc --disable-admission-plugins ServiceAccount \
    --service-cluster-ip-range "127.$((port / 256)).$((port % 256)).0/24" "$@"
  export API_SERVER_PID=$!

  if ! { wait_until 120 kubectl get --raw /readyz && wait_until 30 kubectl get namespace default; }; then
    tail -n 20 "$PLANE_DIR/etcd.log" "$PLANE_DIR/kube-apiserver.log" >&2
    return 1
  fi
}
