package pages

import (
	"errors"
	"net/http"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

type accountPage struct {
	Problem  string
	Shortest int
}

func (v *visit) account() error { return v.renderAccount(http.StatusOK, "") }

func (v *visit) renderAccount(status int, problem string) error {
	return v.render(status, "account", v.Say("Your account"), accountPage{problem, people.ShortestPassword})
}

func (v *visit) changePassword() error {
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	password := v.r.PostFormValue("password")
	if password != v.r.PostFormValue("again") {
		return v.renderAccount(http.StatusBadRequest, v.Say("The two new passwords differ."))
	}
	refund, refusal := v.guess(v.User.Name)
	if refusal != "" {
		return v.renderAccount(http.StatusTooManyRequests, refusal)
	}
	token, err := v.engine.People.ChangePassword(v.r.Context(), v.User, v.r.PostFormValue("current"), password)
	if failure, _ := errors.AsType[*wire.Failure](err); failure == nil || failure.Code != people.WrongPassword {
		refund()
	}
	if err != nil {
		status, problem := v.explain(err)
		return v.renderAccount(status, problem.Text)
	}
	return v.enter(token, "/account?changed=1")
}
