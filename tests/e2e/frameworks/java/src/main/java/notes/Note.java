package notes;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** Asks for a text to be published in a namespace. */
@Group("example.test")
@Version("v1")
public final class Note extends CustomResource<Note.Spec, Note.Status> implements Namespaced {
  private static final long serialVersionUID = 1L;

  public record Spec(String text, String namespace) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Status(Long observedGeneration, List<Condition> conditions, String errorMessage) {}
}
