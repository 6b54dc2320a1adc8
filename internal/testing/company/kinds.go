package company

// Kind is something that is true of an invoice. Most invoices are of several kinds.
type Kind string

// What an invoice is for.
const (
	Plain           Kind = "plain"
	PartDelivery    Kind = "part delivery"
	BeforeGoods     Kind = "before its goods"
	AfterReturn     Kind = "after a return"
	Service         Kind = "monthly service"
	Collective      Kind = "collective"
	RepeatedArticle Kind = "one article on several lines"
	WithoutOrder    Kind = "without an order"
	ReturnCredit    Kind = "credit for a return"
	Rebate          Kind = "credit on the price"
	Advance         Kind = "advance"
	Partial         Kind = "partial invoice"
	Final           Kind = "final invoice"
	Prepaid         Kind = "prepaid outside the books"
	Correction      Kind = "correction"
	Cancellation    Kind = "cancellation"
	FullCredit      Kind = "cancellation that does not say so"
	Reissue         Kind = "reissue under a new number"
	ReusedNumber    Kind = "reissue under the old number"
	SameNumber      Kind = "under its original's number"
	NewBank         Kind = "after a change of bank"
	Resent          Kind = "after a rejected one"
)

// How it is written.
const (
	UBL             Kind = "UBL"
	CII             Kind = "CII"
	Envelope        Kind = "in an envelope"
	NetPrice        Kind = "discount in the price"
	LineDiscount    Kind = "discount on each line"
	TotalDiscount   Kind = "discount on the total"
	CashDiscount    Kind = "cash discount"
	Freight         Kind = "freight"
	WithinTolerance Kind = "within a tolerance"
	Rounded         Kind = "rounded"
	Card            Kind = "paid by card"
	DirectDebit     Kind = "direct debit"
	SeveralBanks    Kind = "several banks"
	OrderInSentence Kind = "order in a sentence"
	OrderInNote     Kind = "order in a note"
	UnitWords       Kind = "unit words"
	OtherUnit       Kind = "in another unit"
	RestartedNumber Kind = "last year's number again"
	Large           Kind = "over 10,000"
)

// How it is taxed, if not at 19 percent.
const (
	TwoRates      Kind = "7 and 19 percent"
	SmallBusiness Kind = "small business"
	EUSupply      Kind = "intra-Community supply"
	EUService     Kind = "section 13b, EU"
	AbroadService Kind = "section 13b, abroad, in USD"
	Construction  Kind = "section 13b, at home"
	ForeignVAT    Kind = "foreign VAT"
)

// The errors and frauds.
const (
	HighPrice        Kind = "price too high"
	NoDiscount       Kind = "discount left out"
	HighQuantity     Kind = "quantity too high"
	WrongUnit        Kind = "wrong unit"
	NotOrdered       Kind = "item not ordered"
	HighFreight      Kind = "freight too high"
	WrongSum         Kind = "wrong sum"
	WrongCurrency    Kind = "wrong currency"
	WrongBuyer       Kind = "wrong buyer"
	UnknownOrder     Kind = "order that was never placed"
	Impostor         Kind = "unknown supplier"
	ChangedIBAN      Kind = "changed IBAN"
	AddedIBAN        Kind = "added IBAN"
	IBANInNote       Kind = "new IBAN in a note"
	OtherPayee       Kind = "other payee"
	BlockedSupplier  Kind = "blocked supplier"
	ForgottenAdvance Kind = "advance not deducted"
	Copy             Kind = "duplicate"
	Respelled        Kind = "duplicate in another spelling"
	BilledTwice      Kind = "billed twice"
	BilledTwiceLater Kind = "billed twice, with other goods open"
	CollectedTwice   Kind = "billed twice, on a collective invoice"
)

// Kinds lists those of good invoices, and Errors those that are planted.
var (
	Kinds = []Kind{
		Plain, PartDelivery, BeforeGoods, AfterReturn, Service, Collective, RepeatedArticle, WithoutOrder, ReturnCredit, Rebate,
		Advance, Partial, Final, Prepaid, Correction, Cancellation, FullCredit, Reissue, ReusedNumber, SameNumber, NewBank, Resent,
		UBL, CII, Envelope, NetPrice, LineDiscount, TotalDiscount, CashDiscount, Freight, WithinTolerance, Rounded, Card, DirectDebit,
		SeveralBanks, OrderInSentence, OrderInNote, UnitWords, OtherUnit, RestartedNumber, Large,
		TwoRates, SmallBusiness, EUSupply, EUService, AbroadService, Construction, ForeignVAT,
	}
	Errors = []Kind{
		HighPrice, NoDiscount, HighQuantity, WrongUnit, NotOrdered, HighFreight, WrongSum, WrongCurrency, WrongBuyer, UnknownOrder, Impostor,
		ChangedIBAN, AddedIBAN, IBANInNote, OtherPayee, BlockedSupplier, ForgottenAdvance, Copy, Respelled, BilledTwice, BilledTwiceLater, CollectedTwice,
	}
)
