# Tests the interface that is named, or all of them.
status=0
for name in ${1:-$(basename -s .want tests/*.want)}; do
    if awk -f "./$name.awk" < "tests/$name.in" | diff -u "tests/$name.want" -; then
        echo "$name passes"
    else
        echo "$name fails"
        status=1
    fi
done
exit $status
