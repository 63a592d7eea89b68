export { withoutKeys as withoutStrips } from "../pulumi/listed-defaults";
