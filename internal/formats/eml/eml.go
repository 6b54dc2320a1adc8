// Package eml reads a mail as it is stored or sent. Attachments keep their bytes.
package eml

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"strings"
	"time"

	"github.com/emersion/go-message"
	"github.com/k3a/html2text"

	"github.com/bridle/bridle/internal/formats/charset"
)

const (
	maxParts = 1000
	maxDepth = 20
)

// Mail is one message.
type Mail struct {
	ID         string    `json:"id"`
	InReplyTo  string    `json:"in_reply_to"`
	References []string  `json:"references"`
	From       Address   `json:"from"`
	ReplyTo    Address   `json:"reply_to"`
	To         []Address `json:"to"`
	CC         []Address `json:"cc"`
	Subject    string    `json:"subject"`
	Date       time.Time `json:"date,omitzero"`
	// Automatic is set for a bounce, an absence notice and whatever else says that no person wrote it.
	Automatic bool   `json:"automatic"`
	Text      string `json:"text"`
	HTML      string `json:"html"`
	// Problems say what could not be read as the mail declares it.
	Problems    []string     `json:"problems"`
	Attachments []Attachment `json:"-"`
}

// Address is a mailbox, with its owner's name if the mail gives one.
type Address struct {
	Name    string `json:"name"`
	Address string `json:"address"`
}

// Attachment is any part that is not the mail's own text.
type Attachment struct {
	Name    string
	Content []byte
}

// Read fails only for what is no mail, or past a limit.
func Read(content []byte) (Mail, error) {
	entity, err := message.Read(bytes.NewReader(withoutPrefix(content)))
	if entity == nil || !entity.Header.Has("From") && !entity.Header.Has("Subject") {
		return Mail{}, errors.New("it does not begin with the header of a mail; save it as .eml, which Outlook's .msg is not")
	}
	m := Mail{Problems: []string{}}
	m.readHeader(entity.Header)
	parts := 0
	err = entity.Walk(func(path []int, part *message.Entity, partErr error) error {
		parts++
		if parts > maxParts || len(path) > maxDepth {
			return errTooIntricate
		}
		if len(path) == 0 {
			partErr = err
		}
		m.add(part, partErr)
		return nil
	})
	if errors.Is(err, errTooIntricate) {
		return Mail{}, err
	} else if err != nil {
		m.note("it ends early, so a part may be missing: %v", err)
	}
	if m.Text == "" {
		m.Text = html2text.HTML2TextWithOptions(m.HTML, html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText())
	}
	return m, nil
}

var errTooIntricate = fmt.Errorf("it has over %d parts, or parts within parts over %d deep", maxParts, maxDepth)

// withoutPrefix leaves out what mail programs put before the header when they save.
func withoutPrefix(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if bytes.HasPrefix(content, []byte("From ")) {
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	return content
}

func (m *Mail) note(format string, args ...any) {
	m.Problems = append(m.Problems, strings.ToValidUTF8(fmt.Sprintf(format, args...), "?"))
}

// add takes a part as text or as an attachment. The library has no charsets here, so it leaves the bytes as they are.
func (m *Mail) add(part *message.Entity, partErr error) {
	kind, parameters, _ := part.Header.ContentType()
	if strings.HasPrefix(kind, "multipart/") {
		return
	}
	disposition, _, _ := part.Header.ContentDisposition()
	given := m.fileName(part.Header)
	name := cmp.Or(given, fmt.Sprintf("part-%d%s", len(m.Attachments)+1, extensionOf(kind)))
	content, err := io.ReadAll(part.Body)
	if message.IsUnknownEncoding(partErr) {
		err = partErr
	}
	if err != nil {
		m.note("%s is damaged: %v", name, err)
	}
	if body := map[string]*string{"text/plain": &m.Text, "text/html": &m.HTML}[kind]; body != nil && given == "" && disposition != "attachment" {
		// Programs that declare US-ASCII send UTF-8 all the same, and the one is a part of the other.
		text, err := charset.Decode(content, strings.TrimPrefix(strings.ToLower(parameters["charset"]), "us-ascii"))
		if err == nil {
			*body = strings.TrimSpace(*body + "\n" + strings.ReplaceAll(text, "\r\n", "\n"))
			return
		}
		m.note("its text is kept as the attachment %s: %v", name, err)
	}
	m.Attachments = append(m.Attachments, Attachment{name, content})
}

func extensionOf(kind string) string {
	usual := map[string]string{"text/plain": ".txt", "text/html": ".html", "message/rfc822": ".eml", "image/jpeg": ".jpg", "application/octet-stream": ".bin"}
	known, _ := mime.ExtensionsByType(kind)
	return cmp.Or(append([]string{usual[kind]}, known...)...)
}
