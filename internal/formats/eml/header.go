package eml

import (
	"cmp"
	"io"
	"mime"
	"net/mail"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"

	"github.com/bridle/bridle/internal/formats/charset"
)

var words = &mime.WordDecoder{CharsetReader: func(name string, input io.Reader) (io.Reader, error) {
	content, _ := io.ReadAll(input) // It is in memory.
	text, err := charset.Decode(content, name)
	return strings.NewReader(text), err
}}

func (m *Mail) readHeader(h message.Header) {
	m.ID, m.InReplyTo, m.References = first(idsIn(h.Get("Message-Id"))), first(idsIn(h.Get("In-Reply-To"))), idsIn(h.Get("References"))
	m.From, m.To, m.CC = first(m.addresses(h, "From")), m.addresses(h, "To"), m.addresses(h, "Cc")
	m.ReplyTo = cmp.Or(first(m.addresses(h, "Reply-To")), m.From)
	m.Subject = m.decoded("Subject", h.Get("Subject"))
	date, err := mail.ParseDate(h.Get("Date"))
	if err != nil && h.Has("Date") {
		m.note("its Date %q cannot be read", h.Get("Date"))
	}
	m.Date = date
	kind, _, _ := h.ContentType()
	m.Automatic = h.Has("Auto-Submitted") && !strings.EqualFold(h.Get("Auto-Submitted"), "no") ||
		h.Has("X-Autoreply") || h.Get("Return-Path") == "<>" || kind == "multipart/report"
}

func first[T any](all []T) (none T) {
	if len(all) == 0 {
		return none
	}
	return all[0]
}

var messageID = regexp.MustCompile(`[!-;=?-~]+@[!-;=?-~]+`)

func idsIn(header string) []string { return append([]string{}, messageID.FindAllString(header, -1)...) }

func (m *Mail) decoded(what, header string) string {
	text, err := words.DecodeHeader(header)
	if err != nil || !utf8.ValidString(text) {
		m.note("its %s is not text in the encoding that it names", what)
		return strings.ToValidUTF8(header, "\uFFFD")
	}
	return text
}

func (m *Mail) addresses(h message.Header, name string) []Address {
	addresses := []Address{}
	if h.Get(name) == "" {
		return addresses
	}
	list, err := (&mail.AddressParser{WordDecoder: words}).ParseList(h.Get(name))
	if err != nil {
		m.note("its %s %q cannot be read: %v", name, h.Get(name), err)
	}
	for _, a := range list {
		addresses = append(addresses, Address{m.decoded(name, a.Name), a.Address}) // Outlook encodes words inside quotes.
	}
	return addresses
}

// The standard library reads RFC 2231 only in UTF-8, and a name with blanks only in quotes.
var (
	encodedName = regexp.MustCompile(`(?i)name\*=\s*"?([\w-]+)'[^']*'([^;"]+)`)
	looseName   = regexp.MustCompile(`(?i)name=\s*"?([^;"]+)`)
)

func (m *Mail) fileName(h message.Header) string {
	for _, header := range []string{h.Get("Content-Disposition"), h.Get("Content-Type")} {
		_, parameters, _ := mime.ParseMediaType(header)
		if name := cmp.Or(parameters["filename"], parameters["name"]); name != "" {
			return m.decoded("attachment's name", name)
		}
		if match := encodedName.FindStringSubmatch(header); match != nil {
			unescaped, _ := url.PathUnescape(match[2])
			name, _ := charset.Decode([]byte(unescaped), match[1])
			return cmp.Or(name, m.decoded("attachment's name", match[2]))
		}
		if match := looseName.FindStringSubmatch(header); match != nil {
			return m.decoded("attachment's name", match[1])
		}
	}
	return ""
}
