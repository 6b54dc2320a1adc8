package value

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day     = 24 * time.Hour
	maxDays = 36500
)

// Duration is a time.Duration whose text may count days of 24 hours: "2d12h".
type Duration time.Duration

var leadingDays = regexp.MustCompile(`^(\d+(?:\.\d+)?)d(.*)$`)

// ParseDuration reads a duration that is not negative.
func ParseDuration(text string) (Duration, error) {
	days, rest := 0.0, text
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, _ = strconv.ParseFloat(match[1], 64)
		rest = "0s" + match[2]
	}
	d, err := time.ParseDuration(rest)
	if err != nil || d < 0 || days+d.Hours()/24 > maxDays {
		return 0, fmt.Errorf("%q is not a duration of up to 100 years; write it like 200ms, 30s, 10m, 2h or 3d", text)
	}
	return Duration(d + time.Duration(days*float64(day))), nil
}

// ParseSignedDuration also reads what comes of taking a later time from an earlier one.
func ParseSignedDuration(text string) (Duration, error) {
	length, negative := strings.CutPrefix(text, "-")
	d, err := ParseDuration(length)
	if negative {
		d = -d
	}
	return d, err
}

// Std converts d for the time package.
func (d Duration) Std() time.Duration { return time.Duration(d) }

func (d Duration) String() string {
	if d < 0 {
		return d.Std().String()
	}
	days, rest := d.Std()/day, d.Std()%day
	text := rest.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	switch {
	case days == 0:
		return text
	case rest == 0:
		return fmt.Sprintf("%dd", days)
	default:
		return fmt.Sprintf("%dd%s", days, text)
	}
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}
