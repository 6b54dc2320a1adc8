-- Format 6: invoices that have no entry, the lists that people choose from, and standing orders.

-- A run has a row here for as long as it has no draft and no posting.
create table arrivals (
    run         text primary key,
    state       text not null check (state in ('received', 'rejected', 'duplicate')),
    day         date not null,
    supplier    text,          -- null if the books do not have it
    seller      text,          -- as the invoice names it
    number      text,
    number_key  text,
    named_order text,
    total       numeric,
    currency    text,
    file        text not null, -- the handle of the original
    sha256      text,
    reason      text
);
create index arrivals_by_number on arrivals (number_key);
create index arrivals_by_content on arrivals (sha256);

create table list_items (
    list         text not null check (list in ('accounts', 'cost_centres', 'tax_keys')),
    code         text not null,
    name         text,
    owner        text, -- of a cost centre: the name of a person
    amount_limit numeric, -- up to which the owner's word is enough
    primary key (list, code)
);

create table standing_orders (
    number      text primary key,
    supplier    text not null references suppliers,
    description text,
    amount      numeric not null, -- gross, for one period
    currency    text not null,
    months      integer not null, -- that a period has
    first_day   text not null,
    last_day    text,
    account     text,
    cost_centre text
);
create index standing_orders_by_supplier on standing_orders (supplier);

create table standing_bills (
    invoice        bigint primary key references invoices,
    standing_order text not null,
    period         text not null -- its first day
);
create index standing_bills_by_order on standing_bills (standing_order, period);
