package httptool

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"

	"github.com/bridle/bridle/internal/protocol/wire"
)

func (x *exchange) signIn(ctx context.Context, header http.Header, owner string) (failure *wire.Failure) {
	switch auth := x.settings.Auth; {
	case auth.Bearer != "":
		header.Set("Authorization", "Bearer "+x.secrets.Credential(auth.Bearer, owner))
	case auth.Basic != nil:
		pair := base64.StdEncoding.EncodeToString([]byte(x.secrets.Text(auth.Basic.User, owner) + ":" + x.secrets.Credential(auth.Basic.Password, owner)))
		x.secrets.Derived(pair)
		header.Set("Authorization", "Basic "+pair)
	case auth.OAuth2 != nil:
		x.token, failure = x.tokens.Token(ctx, auth.OAuth2, &x.secrets, owner)
		header.Set("Authorization", "Bearer "+x.token.Text)
	}
	return cmp.Or(x.secrets.Failure(), failure)
}
