# usage: refuses.sh MESSAGE COMMAND...
# Succeeds if the command exits with 1, and its errors include the message.
message=$1
shift
errors=$("$@" 2>&1 >/dev/null)
status=$?
[[ $status == 1 && $errors == *"$message"* ]] && exit 0
printf 'expected status 1 and "%s", but got status %s and:\n%s\n' "$message" "$status" "$errors"
exit 1
