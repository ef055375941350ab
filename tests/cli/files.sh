#!/usr/bin/env bash
# Where input comes from and where output goes: streams, folders and atomic writes.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

healthy=healthy/server.pb
hopeless=index/zero-id.several.pb
run 0 repair showcase.pb -o repaired.pb

# Standard streams.
run 1 validate - --format json < <(gzip <showcase.pb)
json '[.input, .wrapping, (.findings | length)]' '["-",["gzip"],3]'
run 0 repair - -o - <showcase.pb
check cmp "$out" repaired.pb
has "$err" 'index/zero-id'
run 0 repair showcase.pb -o - --format json
check cmp "$out" repaired.pb
json .changed true "$err"
run 1 repair $hopeless -o -
check test ! -s "$out"
run 1 validate - </dev/null
has "$out" input/empty

# Folders are walked in order of name, and profiles are known by their bytes.
mkdir -p tree/sub tree/.hidden
cp $healthy tree/no-suffix
cp showcase.pb tree/sub/broken.pb
cp showcase.pb tree/.hidden/broken.pb
echo 'some notes' >tree/notes.txt
ln -s .. tree/sub/loop
mkfifo tree/pipe.pb
run 1 validate tree
has "$out" '2 profiles: 1 ok, 1 failed; 1 other file skipped'
run 1 validate tree/ --format json
json .input '"tree/no-suffix" "tree/sub/broken.pb"'
has "$err" '1 other file skipped'

# A file is never skipped if it was named, or has a profile's suffix.
run 1 validate tree/notes.txt
has "$out" input/not-a-profile
mkdir suffixes
for suffix in pb pb.gz pb.zst pprof prof pgo PPROF.GZ; do
    echo 'not found' >"suffixes/a.$suffix"
done
echo 'not found' | gzip >suffixes/log.gz
run 1 validate suffixes
has "$out" '7 profiles: 0 ok, 7 failed; 1 other file skipped'

mkdir none
run 2 validate none
has "$err" 'no profile found'
echo 'some notes' >none/notes.txt
run 2 repair none --dry-run
has "$err" 'no profile found; 1 other file skipped'

# --in-place.
mkdir place
cp showcase.pb place/broken.pb
cp showcase.pb target.pb
cp $healthy place/healthy.pb
cp $hopeless place/hopeless.pb
ln -s ../target.pb place/link.pb
ln place/broken.pb old-inode.pb
chmod 640 place/broken.pb
touch -t 200101010000 place/healthy.pb
untouched=$(stat -c '%i %Y' place/healthy.pb)
run 1 repair place --in-place
has "$out" '4 profiles: 2 changed, 1 beyond repair'
check cmp place/broken.pb repaired.pb
check cmp old-inode.pb showcase.pb # replaced whole, never written into
check test "$(stat -c %a place/broken.pb)" = 640
check test -L place/link.pb
check cmp target.pb repaired.pb
check test "$(stat -c '%i %Y' place/healthy.pb)" = "$untouched"
check cmp place/hopeless.pb $hopeless
holds place broken.pb healthy.pb hopeless.pb link.pb

# --out-dir.
run 1 repair tree $hopeless time/wrong-unit.pb --out-dir new/fixed
holds new/fixed no-suffix sub/broken.pb wrong-unit.pb
check cmp new/fixed/no-suffix $healthy
check cmp new/fixed/sub/broken.pb repaired.pb
check cmp tree/sub/broken.pb showcase.pb

cp $healthy none/showcase.pb
run 2 repair showcase.pb none/showcase.pb --out-dir clash
has "$err" 'none/showcase.pb is not written'
check cmp clash/showcase.pb repaired.pb
holds clash showcase.pb

# No output replaces an input, however that is named, or lands where a walk would find it.
mkdir -p near/in/in near/out
cp showcase.pb near/in/a.pb
cp showcase.pb near/in/in/a.pb
cp $healthy near/out/a.pb
ln -s in near/alias
for folder in near/in near/alias near/out/../in; do
    run 2 repair near/in --out-dir $folder
    has "$err" 'is among the inputs'
done
run 2 repair near/in/a.pb near/out/a.pb --out-dir near/out
has "$err" 'near/in/a.pb is not written: near/out/a.pb is among the inputs'
ln -s ../out/a.pb near/in/z.pb
run 2 repair near/in --out-dir near/out
check cmp near/out/a.pb $healthy
run 2 repair near/in --out-dir near
has "$err" 'near/in/in/a.pb is not written'
holds near/in a.pb in/a.pb z.pb
check cmp near/in/a.pb showcase.pb
for _ in 1 2; do
    run 0 repair near/in --out-dir near/in/fixed --exclude fixed
done
holds near/in/fixed a.pb in/a.pb z.pb

# A file that is reached twice is repaired once.
run 0 repair near/in/a.pb near/alias/a.pb --in-place
has "$err" 'near/alias/a.pb is passed over'
has "$out" '1 profile: 1 changed, 0 beyond repair; 1 reached twice'
check cmp near/in/a.pb repaired.pb

# show.
run 0 show showcase.pb
has "$out" index/zero-id
cp "$out" view.txt
run 0 show - -o stored.txt <showcase.pb
check test ! -s "$out"
check cmp stored.txt view.txt
run 2 show missing.pb -o stored.txt
check cmp stored.txt view.txt

# --dry-run overrides every destination.
mkdir dry
cp showcase.pb dry/a.pb
run 0 repair dry --dry-run --format json
json '[.changed, .output, (.fixes | length)]' '[true,null,3]'
run 0 repair dry --dry-run --in-place
run 0 repair dry --dry-run --out-dir dry/fixed
run 0 repair dry/a.pb --dry-run -o dry/b.pb
run 1 repair $hopeless --dry-run
check cmp dry/a.pb showcase.pb
check test ! -e dry/fixed
holds dry a.pb

# A new file follows the umask.
umask 027
run 0 repair showcase.pb -o masked.pb
check test "$(stat -c %a masked.pb)" = 640

# A failure writes nothing, and leaves an earlier output as it was.
mkdir kept
cp $healthy kept/old.pb
for input in $hopeless input/truncated.stream.pb input/not-a-profile.html.pb; do
    run 1 repair "$input" -o kept/old.pb
    run 1 repair "$input" -o kept/new.pb
done
run 2 repair showcase.pb -o kept/missing/new.pb --format json
has "$err" 'cannot write kept/missing/new.pb'
json .output null
run 2 repair showcase.pb -o kept

# A limit on file size stands in for a full disk. It does not apply to the pipe.
last='a repair that runs out of room' status=0
(ulimit -f 0 && exec "$proflint" repair showcase.pb -o kept/old.pb) 2>&1 | cat >"$out" || status=$?
check test "$status" = 2
has "$out" 'cannot write kept/old.pb'
lacks "$out" 'wrote'
check cmp kept/old.pb $healthy
holds kept old.pb

# An output that is no regular file is written to, not replaced.
mkfifo output.pipe
exec 3<>output.pipe
run 0 repair showcase.pb -o output.pipe
check test -p output.pipe
check cmp repaired.pb <(timeout 60 head -c "$(wc -c <repaired.pb)" <&3)

check test -z "$(find . -name '.proflint-*')"

# A walk passes over the --out-dir, so that a second run does not read the first one's outputs.
mkdir -p here/a
cp $healthy here/a/1.pb
cp $healthy here/z.pb
cd here
for folder in out ./out/ "$PWD/out"; do
    run 0 repair . --out-dir "$folder" --format json
    json .input '"./a/1.pb" "./z.pb"'
    holds out a/1.pb z.pb
done
run 2 repair . out/z.pb --out-dir out
has "$err" 'out/z.pb is among the inputs'
cd ..

# What convert calls OTLP/JSON is a profile's suffix. Without one, a file past a limit is named.
: >here/cpu.otlp.json
run 1 validate here
has "$out" input/empty
mv here/z.pb here/big
run 1 validate here --max-size 10
has "$err" 'here/big is passed over'
