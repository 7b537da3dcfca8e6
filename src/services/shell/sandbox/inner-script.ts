/**
 * The shell script around a command in the Linux sandbox, whose network is its own. On descriptor 3 it takes orders to
 * relay ports, first those that the command must find open. It also keeps the sandbox alive for what the command leaves
 * in the background, and reports the exit code meanwhile.
 */
const script = `
obey() {
  while read -r order name from to awaited <&3; do
    case $order in
      start) return ;;
      stop) eval "kill \\$relay_$name" ;;
      relay)
        socat -t 30 "$from" "$to" 3<&- &
        eval "relay_$name=\\$relay_$name' '$!"
        tries=0
        while [ -n "$awaited" ] && [ $((tries += 1)) -lt 200 ] && ! grep -q "$awaited 00000000:0000 0A" /proc/net/tcp; do
          sleep 0.01
        done ;;
    esac
  done
}
obey </dev/null >/dev/null 2>&1
obey </dev/null >/dev/null 2>&1 &
"$@" 3<&-
code=$?
orphans() { read -r first rest </proc/1/task/1/children; [ -n "$rest" ]; }
exec </dev/null >/dev/null 2>&1
if orphans && sleep 0.05 && orphans; then
  echo "$code" >&3
  while orphans; do sleep 1; done
fi
exit "$code"`;

export function withInnerScript(argv: string[]): string[] {
  return ["/bin/sh", "-c", script, "sandbox", ...argv];
}
