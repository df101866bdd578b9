import java.io.FileInputStream;
import java.util.PropertyResourceBundle;
import java.util.stream.Collectors;

/** Prints each .properties file as one line of JSON. */
class Bundles {
    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            var bundle = new PropertyResourceBundle(new FileInputStream(path));
            System.out.println(bundle.keySet().stream()
                .map(key -> quote(key) + ":" + quote(bundle.getString(key)))
                .collect(Collectors.joining(",", "{", "}")));
        }
    }

    static String quote(String text) {
        var quoted = new StringBuilder("\"");
        text.chars().forEach(unit -> quoted.append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5));
        return quoted + "\"";
    }
}
