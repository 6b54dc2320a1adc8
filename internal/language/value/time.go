package value

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

var isoTime = regexp.MustCompile(`(?i)^(\d{4})-?(\d\d)-?(\d\d)` + // the date
	`(?:[T ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?` + // the clock
	` ?(?:(Z|UTC|GMT)|([+-]\d\d)(?::?(\d\d)(?::?(\d\d))?)?(?: UTC)?)?` + // the offset
	`(\[[\w/+:-]+\])?)?$`) // the zone's name, as Java adds it

// ParseTime reads a date or a time as ISO 8601, RFC 3339 and databases spell it. One without an offset is meant in the zone.
func ParseTime(text string, zone *time.Location) (time.Time, bool) {
	part := isoTime.FindStringSubmatch(text)
	if part == nil {
		return time.Time{}, false
	}
	twoDigits := func(i int) string { return cmp.Or(part[i], "00") }
	date, clock := strings.Join(part[1:4], "-"), twoDigits(4)+":"+twoDigits(5)+":"+twoDigits(6)
	fraction, isUTC, offset, zoneName := part[7], part[8] != "", part[9], part[12]

	endOfDay := clock == "24:00:00" && strings.Trim(fraction, "0") == ""
	if endOfDay {
		clock = "00:00:00"
	}
	layout, plain := time.DateTime, date+" "+clock+"."+cmp.Or(fraction, "0")
	switch {
	case isUTC:
		zone = time.UTC
	case offset != "":
		layout, plain = layout+"-07:00:00", plain+offset+":"+twoDigits(10)+":"+twoDigits(11)
		zone = time.UTC
	case zoneName != "":
		return time.Time{}, false
	}
	t, err := time.ParseInLocation(layout, plain, zone)
	if endOfDay {
		t = t.AddDate(0, 0, 1)
	}
	return t, err == nil
}
