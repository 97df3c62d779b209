package io.dxtransform.step.fake;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * The lists that come with Datafaker. Its code is not used, since what it makes of a seed changes
 * between releases. So would our fakes if a list changed, which each list's checksum rules out.
 */
enum WordLists {
  EN_MALE_NAMES("en/name.yml", "en.faker.name.male_first_name", "84eab78368e6"),
  EN_FEMALE_NAMES("en/name.yml", "en.faker.name.female_first_name", "730d84328a02"),
  EN_LAST_NAMES("en/name.yml", "en.faker.name.last_name", "14ade4704a71"),
  EN_CITY_PREFIXES("en/address.yml", "en.faker.address.city_prefix", "d357cec3b76a"),
  EN_CITY_SUFFIXES("en/address.yml", "en.faker.address.city_suffix", "a78f2a025ecd"),
  EN_STREET_SUFFIXES("en/address.yml", "en.faker.address.street_suffix", "0143e1a3c7ae"),
  ZH_FIRST_NAMES("zh-CN.yml", "zh-CN.faker.name.first_name", "9f487464ce2b"),
  ZH_LAST_NAMES("zh-CN.yml", "zh-CN.faker.name.last_name", "89c129a81c9d"),
  ZH_CITIES("zh-CN.yml", "zh-CN.faker.address.city", "453e504294ca"),
  ZH_MOBILE_PREFIXES(
      "zh-CN.yml",
      "zh-CN.faker.phone_number.mobile_phone_service_provider_prefix_3",
      "d37c9b3204eb");

  private static final Map<String, Node> FILES = new ConcurrentHashMap<>();

  private final String file;
  private final String path;

  /** The start of the SHA-256 of the words, with a comma between them. */
  private final String checksum;

  WordLists(String file, String path, String checksum) {
    this.file = file;
    this.path = path;
    this.checksum = checksum;
  }

  /** Throws IllegalStateException if the class path has no Datafaker, or one with other words. */
  String[] words() {
    Node node = FILES.computeIfAbsent(file, WordLists::parse);
    for (String key : path.split("\\.", -1)) {
      node =
          ((MappingNode) node)
              .getValue().stream()
                  .filter(member -> text(member.getKeyNode()).equals(key))
                  .findFirst()
                  .orElseThrow(() -> otherRelease(file))
                  .getValueNode();
    }
    String[] words =
        ((SequenceNode) node).getValue().stream().map(WordLists::text).toArray(String[]::new);
    if (!DigestUtils.sha256Hex(String.join(",", words)).startsWith(checksum)) {
      throw otherRelease(file);
    }
    return words;
  }

  private static String text(Node scalar) {
    return ((ScalarNode) scalar).getValue();
  }

  private static Node parse(String file) {
    try (InputStream in = WordLists.class.getResourceAsStream("/" + file)) {
      if (in == null) {
        throw otherRelease(file);
      }
      return new Yaml().compose(new InputStreamReader(in, StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new IllegalStateException("cannot read " + file, e);
    }
  }

  private static IllegalStateException otherRelease(String file) {
    return new IllegalStateException(
        "the class path must have " + file + " of Datafaker 1.9.0, or the fakes would change");
  }
}
