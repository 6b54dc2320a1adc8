package eml

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fromOutlook = "\uFEFF" + `From: "=?iso-8859-1?Q?M=FCller=2C_J=F6rg?=" <j@example.test>
To: a@example.test, Berta <b@example.test>
Subject: =?windows-1252?Q?R=FCckgabe_5_=80?=
Date: Tue, 29 Dec 2026 09:00:00 +0100 (CET)
References: <1@example.test>,
 <2@example.test>
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/html; charset=iso-8859-15
Content-Transfer-Encoding: quoted-printable

<html><style>p {}</style><p>Gr=FC=DFe &amp; 5 =A4</p></html>
--inner--
--outer
Content-Type: text/csv; charset=iso-8859-1
Content-Disposition: attachment; filename*=iso-8859-1''%DCbersicht.csv
Content-Transfer-Encoding: base64

Tfxs
bGVy
--outer
Content-Type: application/pdf; name=my invoice.pdf

%PDF
--outer
Content-Type: message/rfc822

From: c@example.test

Inside.
--outer--
`

func TestAMailAsProgramsWriteIt(t *testing.T) {
	m, err := Read([]byte(fromOutlook))
	require.NoError(t, err)
	assert.Empty(t, m.Problems)
	assert.Equal(t, Address{"Müller, Jörg", "j@example.test"}, m.ReplyTo)
	assert.Equal(t, []Address{{"", "a@example.test"}, {"Berta", "b@example.test"}}, m.To)
	assert.Equal(t, []string{"Rückgabe 5 €", "Grüße & 5 €", "2026-12-29 08:00"}, []string{m.Subject, strings.TrimSpace(m.Text), m.Date.UTC().Format("2006-01-02 15:04")})
	assert.Equal(t, []string{"1@example.test", "2@example.test"}, m.References)
	assert.Equal(t, []Attachment{
		{"Übersicht.csv", []byte("M\xfcller")}, {"my invoice.pdf", []byte("%PDF")}, {"part-3.eml", []byte("From: c@example.test\n\nInside.")},
	}, m.Attachments)
}

func TestWhatCannotBeReadIsSaidAndKept(t *testing.T) {
	m, err := Read([]byte("From: nobody\nDate: yesterday\nSubject: M\xfcller\n\nM\xfcller"))
	require.NoError(t, err)
	assert.Len(t, m.Problems, 4)
	assert.Equal(t, []Attachment{{"part-1.txt", []byte("M\xfcller")}}, m.Attachments)

	cut, _, _ := strings.Cut(fromOutlook, "bGVy")
	m, err = Read([]byte(cut))
	require.NoError(t, err)
	assert.Contains(t, strings.Join(m.Problems, "; "), "Übersicht.csv is damaged")

	m, err = Read([]byte("From: a@example.test\nContent-Type: multipart/mixed; boundary=never\n\nAll my text."))
	require.NoError(t, err)
	assert.Len(t, m.Problems, 1)
}

func TestWhatIsNoMailOrTooIntricateIsRefused(t *testing.T) {
	_, err := Read([]byte("%PDF-1.7\n"))
	require.ErrorContains(t, err, "header of a mail")
	_, err = Read([]byte("From: a@example.test\nContent-Type: multipart/mixed; boundary=b\n\n" + strings.Repeat("--b\n\nx\n", 2000)))
	require.ErrorContains(t, err, "over 1000 parts")
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(fromOutlook))
	f.Fuzz(func(t *testing.T, content []byte) {
		if m, err := Read(content); err == nil {
			assert.True(t, utf8.ValidString(m.Subject+m.Text+m.From.Name+m.From.Address))
		}
	})
}
