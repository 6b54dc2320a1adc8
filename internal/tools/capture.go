package tools

import (
	"fmt"
	"strings"
	"sync"
)

// Capture keeps the beginning and the end of a program's output, Limit bytes in all.
type Capture struct {
	Limit int

	mu         sync.Mutex
	head, tail []byte
	total      int
}

// Write implements io.Writer.
func (c *Capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	half := c.Limit / 2
	fits := min(half-len(c.head), len(p))
	c.head, c.tail, c.total = append(c.head, p[:fits]...), append(c.tail, p[fits:]...), c.total+len(p)
	c.tail = c.tail[max(len(c.tail)-half, 0):]
	return len(p), nil
}

func (c *Capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	gap := ""
	if lost := c.total - len(c.head) - len(c.tail); lost > 0 {
		gap = fmt.Sprintf("\n[%d bytes are left out.]\n", lost)
	}
	return strings.ToValidUTF8(string(c.head)+gap+string(c.tail), "\uFFFD")
}
