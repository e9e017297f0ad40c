# shellcheck shell=bash
# Hosts for MPI over TCP: network namespaces that are joined by a switch, and to nothing else. Needs
# root, and $MPIEXEC.

# hosts_create COUNT FOLDER: the hosts are host1, host2 and so on. Needs hosts_remove in any case.
hosts_create() {
    local host addresses=() agent=$2/agent
    spaces=("milu-$$-switch")
    ip netns add "${spaces[0]}" && ip -n "${spaces[0]}" link add switch up type bridge || return
    for ((host = 1; host <= $1; host++)); do
        spaces+=("milu-$$-$host") addresses+=("192.0.2.$host")
        ip netns add "${spaces[host]}" &&
            ip -n "${spaces[host]}" link add wire type veth peer "port$host" netns "${spaces[0]}" &&
            ip -n "${spaces[0]}" link set "port$host" master switch up &&
            ip -n "${spaces[host]}" address add "192.0.2.$host/24" dev wire &&
            ip -n "${spaces[host]}" link set lo up &&
            ip -n "${spaces[host]}" link set wire up || return
    done
    for ((host = 1; host <= $1; host++)); do
        timeout 10 sh -c "until ip -n ${spaces[host]} link show wire | grep -q 'state UP'; do
            sleep 0.05; done" || return
    done

    # Stands in for ssh. Each host gets a name of its own, or MPI would use shared memory.
    cat >"$agent" <<END
#!/bin/sh
while [ "\${1%.*}" != 192.0.2 ]; do shift; done
host=\${1##*.}
shift
exec ip netns exec milu-$$-\$host unshare --uts sh -c "hostname host\$host; \$*"
END
    chmod +x "$agent"
    export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=wire OMPI_MCA_oob_tcp_if_include=wire
    export OMPI_MCA_plm_rsh_agent=$agent PRTE_MCA_plm_ssh_agent=$agent
    export UCX_TLS=self,tcp UCX_NET_DEVICES=wire HYDRA_IFACE=wire
    local IFS=,
    host_options=(-host "${addresses[*]}")
    export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$agent
}

hosts_remove() {
    local space
    for space in "${spaces[@]}"; do
        ip netns delete "$space" 2>/dev/null || true
    done
}

# hosts_limit MEGABITS: a second, on each host's link in either direction.
hosts_limit() {
    local host limit=(root tbf rate "$1mbit" burst 256kb latency 50ms)
    for ((host = 1; host < ${#spaces[@]}; host++)); do
        tc -n "${spaces[host]}" qdisc replace dev wire "${limit[@]}" &&
            tc -n "${spaces[0]}" qdisc replace dev "port$host" "${limit[@]}" || return
    done
}

# hosts_launch SECONDS LAUNCHER_ARGUMENT...: with one rank on each host in turn.
hosts_launch() {
    ip netns exec "${spaces[1]}" timeout -k 5 "$1" "$MPIEXEC" --bind-to none "${host_options[@]}" \
        "${@:2}" </dev/null
}

# host_sent_bytes HOST: over its link so far.
host_sent_bytes() {
    ip -n "${spaces[$1]}" -j -s link show wire | jq '.[0].stats64.tx.bytes'
}
