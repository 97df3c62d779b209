-- Every sensitive value holds the word "secret", or the digits 7654321.
create extension citext;
create domain postcode as text check (value ~ '^[A-Z]{6} [0-9]{4}$');
create type plan as enum ('free', 'gold');

create table patients (
  id serial primary key,
  email citext not null unique check (email ~ '^[^@*]+@[^@]+$'),
  username varchar(30) not null,
  first_name text not null default 'unknown',
  last_name char(20) not null,
  full_name text generated always as (first_name || ' ' || rtrim(last_name)) stored,
  ssn bigint not null unique,
  phone varchar(20) check (phone ~ '^\+1[0-9]{10}$'),
  born date not null check (born > '1900-01-01'),
  zip postcode,
  lat numeric(9, 6) check (lat between -90 and 90),
  home point not null,
  last_ip inet not null unique,
  password_digest text not null check (length(password_digest) >= 8),
  reset_token uuid not null unique,
  photo bytea not null,
  other_emails text[],
  profile jsonb not null check (profile ? 'plan'),
  referral xml,
  notes text,
  search tsvector not null,
  plan plan not null
);
create unique index on patients (lower(username));

-- Natural keys, with other types and letter cases than those they refer to.
create table visits (
  id bigint generated always as identity,
  patient citext not null references patients (email),
  insured bigint references patients (ssn),
  day date not null,
  primary key (id, day)
) partition by range (day);
create table visits_2024 partition of visits for values from ('2024-01-01') to ('2025-01-01');
create table visits_later partition of visits default;

create table staff (
  tax_id varchar(12) primary key,
  boss text references staff,
  salary numeric(10, 2) not null check (salary >= 1000),
  bonus int not null,
  check (bonus <= salary)
);
create table doctors (pager_phone text not null) inherits (staff);

-- The bounds are in the middle of a year.
create table children (name text not null, birth_date date not null) partition by range (birth_date);
create table children_old partition of children for values from (minvalue) to ('2015-09-01');
create table children_young partition of children for values from ('2015-09-01') to (maxvalue);

create table rooms (id int primary key, name text not null);
create sequence tickets start 500;
create view gold as select id, email, full_name from patients where plan = 'gold';
create materialized view surnames as select distinct last_name from patients;
create function patient_count() returns bigint language sql as 'select count(*) from public.patients';

insert into patients (email, username, first_name, last_name, ssn, phone, born, zip, lat, home, last_ip, password_digest,
                      reset_token, photo, other_emails, profile, referral, notes, search, plan)
select 'secret' || i || '@corp.com', 'secret' || i, 'Secretia', 'Secretson' || i, 765432100 + i, '+1' || (2007654321 + i * 10000000::bigint),
       date '1950-03-04' + i * 97, 'SECRET ' || (1000 + i), 47.654321, point(47.654321, i), ('10.76.54.' || i)::inet, 'secret-hash',
       ('76543210-0000-4000-8000-' || lpad(i::text, 12, '0'))::uuid, 'secret', array['secret@home.org', null],
       jsonb_build_object('plan', 'gold', 'salary', 7654321, 'contact', jsonb_build_object('name', 'Secretia', 'tel', '13807654321'),
                          'address', jsonb_build_object('line', '1 Secret Road'), 'memo', 'ask secret@corp.com'),
       '<referral><surname>Secretson</surname></referral>',
       case when i % 9 = 0 then E'Call (415) 765-4321\nor secret@corp.com' else 'fine' end,
       to_tsvector('english', 'Secretson' || i), 'gold'
from generate_series(1, 200) i;
insert into visits (patient, insured, day) select upper(email), ssn, date '2024-11-01' + id from patients;
insert into staff select 'SECRET' || i, 'SECRET1', 7654321 + i, 7654321 from generate_series(1, 20) i;
insert into doctors values ('SECRET99', null, 7654321, 0, '13807654321');
insert into children select 'Secretia', date '2015-01-10' + i * 7 from generate_series(1, 50) i;
insert into rooms values (1, 'Blue');
select nextval('tickets');
refresh materialized view surnames;
