package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is how much garbage may gather beside a small heap.
const headroom = 96 << 20

// paceCollector lets the heap grow by the headroom, or by a third if that is more. Go's own rule, that it may
// double, has a small worker collect all the time and a large job take twice its size. GOGC overrules this.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	const least, most = 33, 400
	debug.SetGCPercent(int(min(max(100*headroom/(live[0].Value.Uint64()+1), least), most)))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
