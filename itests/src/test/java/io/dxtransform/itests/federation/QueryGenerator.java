package io.dxtransform.itests.federation;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes typed expressions and queries over the tables of shop.sql. */
final class QueryGenerator {
  /**
   * The forms of each type. A capital in braces is an expression of that type: Integer, Decimal,
   * Float, Text, Boolean, dAte or Stamp. {q} is a subquery on orders, and {c} a comparison.
   */
  private static final Map<Character, List<String>> FORMS =
      Map.of(
          'I',
          forms(
              """
              ({I} + {I});({I} - {I});({I} * {I});({I} / nullif({I}, 0));({I} % nullif({I}, 0))
              abs({I});(- {I});length({T});strpos({T}, {T});cast({D} as bigint);({A} - {A})
              {D}::bigint;(select count(*) {q});(select max(s.quantity) {q});cast({F} as bigint)
              """),
          'D',
          forms(
              """
              ({D} + {D});({D} - {I});({D} * {D});({D} / nullif({D}, 0));({I} / nullif({D}, 0))
              round({D}, 1);round({D});trunc({D}, 3);floor({D});ceil({D});abs({D});sign({D})
              ({D} % nullif({D}, 0));cast({I} as numeric);cast({D} as numeric(60, 2))
              extract(year from {A});extract(week from {S});extract(second from {S})
              extract(doy from {A});extract(epoch from {S});(select avg(s.amount) {q})
              ({I} + {I}::numeric * {D});case when {B} then {I} else {D} end
              """),
          'F',
          forms("({F} + {F});({F} * {I});cast({I} as float8);abs({F});round({F});floor({F})"),
          'T',
          forms(
              """
              upper({T});lower({T});({T} || {T});({T} || {I});trim({T});ltrim({T}, {T})
              substring({T} from 2 for 3);substr({T}, cast({I} % 5 as int));left({T}, -2)
              right({T}, 3);replace({T}, {T}, {T});lpad({T}, 7, {T});rpad({T}, 4);reverse({T})
              concat({T}, {D});split_part({T}, {T}, 2);(cast({D} as text) || c.status)
              (cast({S} as text) || c.status);cast({T} as varchar(3));(select min(s.state) {q})
              """),
          'B',
          forms(
              """
              ({I} {c} {I});({D} {c} {I});({D} {c} {D});({F} {c} {D});(c.name {c} {T})
              ({T} = {T});(o.city {c} {T});({A} {c} {A});({S} {c} {A});({S} {c} {S})
              ({B} and {B});({B} or {B});(not {B});({T} is null);({I} is not null)
              ({I} in (1, 2, {I}));({D} not in (1.13, {D}));({T} in ('Oslo', {T}))
              ({I} between {I} and {D});({T} like 'P%');({T} not like '%o_');({T} ilike '%Ü%')
              ({B} is not true);({T} is distinct from {T});exists (select 1 {q})
              ({I} in (select s.customer_id {q}));({I} not in (select s.quantity {q}))
              ({D} {c} all (select s.amount {q}));({I} {c} any (select s.quantity {q}))
              """),
          'A',
          forms("cast({S} as date);({A} + cast({I} % 400 as int));({A} - 31)"),
          'S',
          forms(
              """
              cast({A} as timestamp);date_trunc('month', {S});date_trunc('hour', {S})
              ({S} + interval '1' month);({A} - interval '90' minute);cast({S} as timestamp(2))
              """));

  private static final Map<Character, List<String>> LEAVES =
      Map.of(
          'I', forms("c.id;c.parent_id;o.id;o.customer_id;cast(c.age as bigint);0;3;40;-7"),
          'D', forms("c.balance;c.score;o.amount;0.5;-2.125;56.50;100.0;0.001"),
          'F', forms("c.weight;cast(2.5 as float8)"),
          'T', forms("c.name;c.phone;c.city;c.status;o.state;o.city;'Oslo';'';'北京';'paid';'a'"),
          'B', forms("c.vip;(c.id < 50);(o.state = 'paid');(c.code = 'ab');(o.id > c.id)"),
          'A', forms("c.born;date '1975-03-31';date '2024-02-29'"),
          'S', forms("c.created;o.placed;timestamp '2024-06-01 12:00:00.000001'"));

  private static final List<String> ANY_TYPE =
      forms("coalesce({X}, {X});case when {B} then {X} else {X} end;nullif({X}, {X})");
  private static final List<String> COMPARISONS = forms("=;<>;<;<=;>;>=");
  private static final List<String> SUBQUERIES =
      forms(
          """
          from sales.orders s where s.customer_id = c.id
          from sales.orders s where s.id < 9 and s.quantity > 1
          from sales.orders s where s.id = o.id + 1 and s.city = c.city
          from sales.orders s where s.id < 20 and s.amount > c.age
          """);
  private static final List<String> JOINS =
      forms(
          """
          crm.customers c join sales.orders o on o.customer_id = c.id
          crm.customers c join sales.orders o on o.id = c.id and {b}
          crm.customers c left join sales.orders o on o.customer_id = c.id and {b}
          crm.customers c right join sales.orders o on o.customer_id = c.parent_id and {b}
          sales.orders o left join crm.customers c on c.id = o.id and c.city = o.city
          sales.orders o full join crm.customers c on c.id = o.customer_id and {b}
          sales.rates r join sales.orders o on o.id = r.month left join crm.customers c on c.id = o.id
          (select * from crm.customers where id % 2 = 0) c left join sales.orders o on o.id = c.age
          """);
  private static final List<String> QUERIES =
      forms(
          """
          select c.id, o.id, {I}, {D}, {T} from {j} where {B}
          select c.id, o.id, {B}, {A}, {S}, {F} from {j}
          select c.id, o.id from {j} where {B} and {B}
          select distinct {T}, {B} from {j} where {B}
          select {T} as k, count(*), sum({I}), avg({D}), max({S}) from {j} group by 1
          select c.city, o.state, count(distinct {I}), min({D}) from {j} group by rollup (c.city, o.state)
          select * from (select c.city, sum({D}) as n from {j} group by c.city) t where city <> 'lyon' and n > 3
          select c.id, o.id, sum({D}) over (partition by {b} order by c.id), rank() over (order by 0 + {I}) from {j}
          select c.id, o.id from {j} order by 0 + {D} desc, c.id, o.id limit 9
          select * from (select {I} as n, {T} as t from {j} where {B}) x where n > 2 or t = 'Oslo'
          select {I} from {j} where {B} except select {D} from {j}
          select {S} from {j} where {B} union select {A} from {j} where {B}
          """);
  private static final Pattern HOLE = Pattern.compile("\\{(\\w)}");

  private final Random random;

  QueryGenerator(long seed) {
    this.random = new Random(seed);
  }

  private static List<String> forms(String text) {
    return List.of(text.strip().split("[;\n]"));
  }

  String next() {
    return fill(pick(QUERIES), 3, true);
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }

  private String fill(String form, int depth, boolean subqueries) {
    return HOLE.matcher(form)
        .replaceAll(
            hole -> Matcher.quoteReplacement(part(hole.group(1).charAt(0), depth, subqueries)));
  }

  private String part(char kind, int depth, boolean subqueries) {
    return switch (kind) {
      case 'c' -> pick(COMPARISONS);
      case 'q' -> pick(SUBQUERIES);
      case 'j' -> fill(pick(JOINS), depth, false);
      case 'b' -> expression('B', 2, false);
      default -> expression(kind, depth, subqueries);
    };
  }

  private String expression(char type, int depth, boolean subqueries) {
    String form = pick(FORMS.get(type));
    if (depth == 0 || random.nextInt(4) == 0 || (!subqueries && form.contains("{q}"))) {
      return pick(LEAVES.get(type));
    }
    return fill(
        random.nextInt(6) == 0 ? pick(ANY_TYPE).replace('X', type) : form, depth - 1, subqueries);
  }
}
