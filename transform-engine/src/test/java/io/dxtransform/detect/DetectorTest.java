package io.dxtransform.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetectorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Write to «EMAIL ann@example.com» or call «PHONE 13812345678»; card «CARD 4111 1111 1111 1111». Order 42 is late.",
        "'«EMAIL o'neil+x@mail.example.co.uk»', <«EMAIL josé@exämple.de»>.",
        "请联系«EMAIL zhang@example.cn»或«PHONE １３８１２３４５６７８»谢谢",
        "«EMAIL 张三@例子.中国» «EMAIL 13812345678@qq.com»",
        "«PHONE +55 (12) 3923-5555», «PHONE +442079460958», «PHONE +1.4155552671»",
        "«PHONE (415) 555-2671» «PHONE 415.555.2671» «PHONE 1-800-555-0199» «PHONE 415 555 2671» 5 times",
        "«PHONE 020 7946 0958», «PHONE 01 23 45 67 89», «PHONE 010-12345678», «PHONE 07911123456»",
        "«PHONE 138 1234 5678»/«PHONE 8613812345678» tel«PHONE 13812345678»-«PHONE 13912345678»",
        "Call me on «PHONE 555-0199». {\"phone\": \"«PHONE 4155552671»\"} 电话：«PHONE 87654321»",
        "room 12 «CARD 4111-1111-1111-1111» 12/29, «CARD 3782 822463 10005», «CARD 5555555555554444»",
        "«CARD GB82 WEST 1234 5698 7654 32» OR «CARD DE89370400440532013000»",
        "«ID 078-05-1120», SSN: «ID 078051120», «ID 11010519491231002X», «ID 123.456.789-09»",
        "passport no. «ID E12345678»",
        "from «IP 203.0.113.7»:8080, «IP 10.0.0.1»-«IP 10.0.0.9».",
        "ip:«IP 2001:db8::8a2e:370:7334» [«IP fe80::1»]:80 «IP ::ffff:10.1.2.3» «IP 2001:db8:0:0:0:0:2:1»",
        "2024-01-15 10:30:00+0800, 01-02-2024 10:30, 05.06.2024 11.30, call 2024-01-15, 1700000000000",
        "4111 1111 1111 1112, 110105194912310021, 0.13812345678, 48.4111111111111111, +12.3456789",
        "v1.2.3.4, version 10.0.0.1, 1.2.3.4.5, 300.1.1.1, 02134-1234, 100 200 3000, hotel 12345678",
        "std::bad_alloc abc::def 00:1a:2b:3c:4d:5e:6f:70 @ann a@b lodash@4.17.21 978-0-306-40615-7",
        "ab13812345678cd 9f86d081884c7d659a2fea13812345678"
      })
  void findsWhatIsMarkedAndNothingElse(String marked) {
    assertThat(mark(Detector.ALL, marked.replaceAll("«[A-Z]+ |»", ""))).isEqualTo(marked);
  }

  @Test
  void findsOnlyTheKindsAskedFor() {
    assertThat(
            mark(
                new Detector(EnumSet.of(DetectedKind.PHONE)),
                "13812345678@qq.com 4111 1111 1111 1111 10.0.0.1"))
        .isEqualTo("«PHONE 13812345678»@qq.com 4111 1111 1111 1111 10.0.0.1");
  }

  @Test
  void identifiersAndMeasurementsRarelyLookPersonal() {
    Random random = new Random(1);
    int alarms = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          new UUID(random.nextLong(), random.nextLong()) + ", " + random.nextDouble() * 90;
      alarms += Detector.ALL.find(text).size();
    }
    assertThat(alarms).isLessThan(20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a",
        "1",
        "@",
        "a@",
        "a.",
        "a@b.",
        "a@b.cc",
        "a@b-",
        ".",
        "1 ",
        "1-",
        "1.",
        "11 ",
        "1111 ",
        "(1)",
        "+1",
        ":",
        "a:",
        "1::",
        "abc1:",
        "AB12 ",
        "tel ",
        "no 1234567 ",
        "1a",
        "张@",
        "13812345678."
      })
  void readsEachCharacterABoundedNumberOfTimes(String unit) {
    for (String text : new String[] {unit.repeat(20_000), unit.repeat(20_000) + "@x.yz"}) {
      assertThat(reads(text)).isLessThan(300L * text.length());
    }
  }

  @Test
  void spansAreOrderedAndTheWorkLinearOnAnyText() {
    String[] parts =
        "1|12|138|0|4111|1234567|a|F|AB|@|.|-| |:|::|(|)|+|com|tel|张|X|😀".split("\\|");
    Random random = new Random(2);
    for (int round = 0; round < 300; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(500, 0, parts.length).forEach(part -> text.append(parts[part]));
      int end = 0;
      for (Detection found : Detector.ALL.find(text)) {
        assertThat(found.start).isBetween(end, found.end - 1);
        end = found.end;
      }
      assertThat(end).isLessThanOrEqualTo(text.length());
      assertThat(reads(text.toString())).isLessThan(300L * text.length());
    }
  }

  private static String mark(Detector detector, String text) {
    StringBuilder marked = new StringBuilder();
    int end = 0;
    for (Detection found : detector.find(text)) {
      marked.append(text, end, found.start).append("«" + found.kind + " ");
      marked.append(text, found.start, found.end).append('»');
      end = found.end;
    }
    return marked + text.substring(end);
  }

  private static long reads(String text) {
    long[] reads = {0};
    Detector.ALL.find(
        new CharSequence() {
          @Override
          public int length() {
            return text.length();
          }

          @Override
          public char charAt(int index) {
            reads[0]++;
            return text.charAt(index);
          }

          @Override
          public CharSequence subSequence(int start, int end) {
            throw new AssertionError("A copy's reads would not be counted.");
          }

          @Override
          public String toString() {
            return subSequence(0, length()).toString();
          }
        });
    return reads[0];
  }
}
