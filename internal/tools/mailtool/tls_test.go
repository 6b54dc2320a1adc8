package mailtool

import (
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
	"github.com/bridle/bridle/internal/tools/oauth"
)

func TestAServerElsewhereMustProveItsName(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs SSL_CERT_FILE, which only Linux reads")
	}
	issuer := httptest.NewTLSServer(nil) // Its certificate is for example.com.
	issuer.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", roots)

	send := func(server *testkit.SMTP, name string) *wire.Failure {
		m := NewMessage("s", "t")
		require.NoError(t, m.From("office@example.test"))
		require.NoError(t, m.To("relay@example.test"))
		v := visit{Account: Account{Tokens: new(oauth.Source)}, address: server.Address, host: name, port: "587", user: "office", password: testkit.MailPassword}
		return v.send(t.Context(), m)
	}
	secure, plain := testkit.NewSMTP(t, issuer.TLS.Certificates...), testkit.NewSMTP(t)
	assert.ErrorContains(t, send(plain, "example.com"), "STARTTLS")
	assert.ErrorContains(t, send(secure, "other.test"), "certificate")
	require.Nil(t, send(secure, "example.com"))
	assert.Empty(t, plain.Mails())
	require.Len(t, secure.Mails(), 1)
	assert.True(t, secure.Mails()[0].Secure)
}
